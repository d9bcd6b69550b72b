package dev.millrace.internal.view.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites a view's record of format 1, where each generation held its whole definition, in the shape of version 2. */
final class ViewMigration {
    private final ObjectNode record = JsonCodec.object();

    private ViewMigration() {}

    static Json fromFormat1(Json json) {
        var migration = new ViewMigration();
        migration.take(JsonCodec.tree(json));
        return Json.of(migration.record);
    }

    private void take(JsonNode old) {
        record.set("name", old.get("name"));
        record.set("lastNumber", old.get("lastNumber"));
        record.set("lastGrid", old.get("rollbacks"));
        record.putObject("definitions");
        record.putObject("generations");
        record.putArray("pinned");
        record.set("highestVersion", definition(old.path("highest")));
        record.set("previous", generation(old.path("previous")));
        record.set("live", generation(old.path("live")));
        JsonNode building = old.path("building");
        if (building.isObject()) {
            ObjectNode build = record.putObject("build").setAll((ObjectNode) building);
            build.set("generation", generation(building.get("generation")));
        }
        for (String part : List.of("SEARCH", "GRID", "BUILD")) {
            record.withObject("/controls/" + part)
                    .put(
                            "paused",
                            old.at("/controls/paused")
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .anyMatch(part::equals))
                    .set("rate", old.at("/controls/throttles").get(part));
        }
    }

    /** Files a generation, if there is one, and returns its number. */
    private @Nullable JsonNode generation(JsonNode old) {
        if (!old.isObject()) {
            return null;
        }
        ObjectNode generation = old.<ObjectNode>deepCopy().retain("documents", "grid", "floor", "indexIdentity");
        generation.set("version", definition(old.get("outline")));
        record.withObjectProperty("generations").set(old.get("number").asText(), generation);
        return old.get("number");
    }

    /** Files a definition, if there is one, and returns its version. */
    private @Nullable JsonNode definition(JsonNode old) {
        if (!old.isObject()) {
            return null;
        }
        ObjectNode definition = old.<ObjectNode>deepCopy().retain("name", "search", "manualSwitch", "source");
        definition.set("streams", old.at("/filter/streamPrefix"));
        definition.set("types", old.at("/filter/types"));
        ObjectNode fields = definition.putObject("fields");
        for (JsonNode field : old.at("/schema/fields")) {
            fields.putObject(field.get("name").asText())
                    .put("type", field.get("type").asText())
                    .put("indexed", field.get("hasIndex").asBoolean());
        }
        record.withObjectProperty("definitions").set(old.get("version").asText(), definition);
        return old.get("version");
    }
}

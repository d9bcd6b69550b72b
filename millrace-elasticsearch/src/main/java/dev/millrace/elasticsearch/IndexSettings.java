package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings and mappings of an index: Millrace's defaults, merged with the user's. */
final class IndexSettings {
    static final int FORMAT = 2;

    /** In a query or a sort, any other name might be read as a pattern, or as one of the server's own. */
    private static final Pattern PLAIN_NAME = Pattern.compile("\\p{L}[\\p{L}\\d_. -]*");

    private final IndexDefinition definition;
    private final IndexLayout layout;
    private final ObjectNode settings = JsonCodec.object();
    private final ObjectNode mappings = JsonCodec.object();

    IndexSettings(IndexDefinition definition) {
        this.definition = definition;
        this.layout = new IndexLayout(definition);
        flatten("", JsonCodec.tree(definition.options().settings()));
        mappings.put("dynamic", false).setAll(MappedProperty.root(definition).mapping());
        overlay(mappings, JsonCodec.tree(definition.options().mappings()));
    }

    /**
     * Returns the request that creates the index.
     *
     * @param copies how many of each shard there are at most, unless the user has set replicas
     * @throws MillraceException {@code invalid_configuration} if the user's part would break a guarantee
     */
    Map<String, Object> request(IndexClient target, int copies) {
        refuseIf(
                mappings.has("_source") || settings.has("mapping.source.mode"),
                "change _source, from which documents are read");
        refuseIf(mappings.has("_routing"), "change _routing, though documents are routed by key");
        refuseIf(
                mappings.path("properties").has(SourceFormat.OWN)
                        || !mappings.path("enabled").asBoolean(true),
                "change the mapping of " + SourceFormat.OWN + ", which is Millrace's own");
        refuseIf(
                settings.path("translog.durability").asText().equalsIgnoreCase("async"),
                "set translog.durability to async, with which a crash would lose documents unnoticed");
        refuseIf(
                settings.path("max_result_window").asInt(Integer.MAX_VALUE) <= Limits.PAGE_ITEMS,
                "set max_result_window below the size of a page");
        refuseIf(
                !mappings.path("properties").isObject()
                        || (mappings.has("_meta") && !mappings.get("_meta").isObject()),
                "have properties or _meta that are not an object");
        ObjectNode allSettings = settings.deepCopy();
        if (!settings.has("number_of_replicas") && !settings.has("auto_expand_replicas")) {
            // A replica where there is a node for it, and a green index where there is not.
            allSettings.put("auto_expand_replicas", "0-" + (copies - 1));
        }
        ObjectNode allMappings = mappings.deepCopy();
        allMappings.withObjectProperty("_meta").putObject("millrace").put("format", FORMAT);
        ObjectNode own = ownMapping();
        derivedFields().forEach((slot, field) -> {
            // The slot's own property is left for the terms that the server cannot take from the document.
            ObjectNode terms = own.withObjectProperty("properties").withObjectProperty(slot);
            if (field.type() == Field.Type.KEYWORD) {
                terms.put("index", false).put("doc_values", false).put("copy_to", field.name());
            } else {
                terms.put("ignore_above", IndexLayout.TERM_LENGTH);
                ((ObjectNode) mappingOf(allMappings, field)).put("copy_to", SourceFormat.slot(slot));
            }
        });
        allMappings.withObjectProperty("properties").set(SourceFormat.OWN, own);
        return Map.of("settings", allSettings, "mappings", allMappings, "aliases", Map.of(target.alias(), Map.of()));
    }

    IndexLayout layout() {
        return layout;
    }

    ServerFields fields() {
        return new ServerFields(derivedFields(), analysedFields());
    }

    /** A user's mapping or pipeline could change what any field holds. */
    private Map<String, Field> derivedFields() {
        var fields = new HashMap<String, Field>();
        boolean isUntouched = definition.options().mappings().equals(Json.EMPTY_OBJECT)
                && !settings.has("default_pipeline")
                && !settings.has("final_pipeline");
        for (Field field : definition.schema().fields()) {
            boolean isString = field.type() == Field.Type.KEYWORD || field.type() == Field.Type.TEXT;
            if (isString
                    && isUntouched
                    && definition.layoutVersion() > 1
                    && PLAIN_NAME.matcher(field.name()).matches()
                    && mappingOf(mappings, field).has("type")) {
                fields.put(layout.termSlot(field).name(), field);
            }
        }
        return fields;
    }

    private Map<String, String> analysedFields() {
        boolean byDefault = settings.properties().stream()
                .anyMatch(setting -> setting.getKey().startsWith("analysis.analyzer.default"));
        var fields = new HashMap<String, String>();
        for (Field field : definition.schema().fields()) {
            JsonNode mapping = mappingOf(mappings, field);
            boolean text = field.type() == Field.Type.TEXT
                    && mapping.path("type").asText().equals("text");
            if (text && (byDefault || mapping.has("analyzer"))) {
                fields.put(layout.wordSlot(field).words(), field.name());
            }
        }
        return fields;
    }

    /** Finds nothing within an object of the type {@code nested}, where a plain query would not either. */
    private static JsonNode mappingOf(ObjectNode mappings, Field field) {
        JsonNode mapping = mappings;
        for (String step : field.name().split("\\.", -1)) {
            if (mapping.path("type").asText().equals("nested")) {
                return mappings.missingNode();
            }
            mapping = mapping.path("properties").path(step);
        }
        return mapping;
    }

    private ObjectNode ownMapping() {
        ObjectNode own = JsonCodec.object().put("dynamic", false);
        ObjectNode properties = own.putObject("properties");
        layout.termSlots().forEach(slot -> properties.putObject(slot).put("type", "keyword"));
        layout.wordSlots().stream()
                .flatMap(slot -> Stream.concat(Stream.of(slot.words()), Stream.ofNullable(slot.stems())))
                .forEach(slot -> properties.putObject(slot).put("type", "text").put("analyzer", "whitespace"));
        properties.putObject("state").put("type", "keyword");
        properties.putObject("bytes").put("type", "integer");
        return own;
    }

    /** The server takes a setting nested or dotted, and with or without {@code index.} before it. */
    private void flatten(String name, JsonNode value) {
        if (value.isObject()) {
            value.properties()
                    .forEach(property ->
                            flatten((name.isEmpty() ? "" : name + ".") + property.getKey(), property.getValue()));
        } else {
            settings.set(name.replaceFirst("^index\\.", ""), value);
        }
    }

    /** A mapping of another type replaces Millrace's; any other adds to it. */
    private static void overlay(ObjectNode mapping, JsonNode user) {
        String own = mapping.path("type").asText("object");
        String type = user.path("type").asText(user.has("properties") ? "object" : own);
        if (!type.equals(own) && !(type.equals("nested") && own.equals("object"))) {
            mapping.removeAll();
        }
        for (Map.Entry<String, JsonNode> parameter : user.properties()) {
            if (parameter.getKey().equals("properties") && parameter.getValue().isObject()) {
                parameter
                        .getValue()
                        .properties()
                        .forEach(property -> overlay(mapping, property.getKey(), property.getValue()));
            } else {
                mapping.set(parameter.getKey(), parameter.getValue());
            }
        }
    }

    private static void overlay(ObjectNode parent, String path, JsonNode user) {
        refuseIf(!user.isObject(), "map " + path + " with something other than an object such as {type: keyword}");
        ObjectNode mapping = parent;
        for (String step : path.split("\\.", -1)) {
            mapping = mapping.withObjectProperty("properties").withObjectProperty(step);
        }
        overlay(mapping, user);
    }

    private static void refuseIf(boolean broken, String fault) {
        if (broken) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the view's search settings or mappings " + fault + "; change or remove that");
        }
    }
}

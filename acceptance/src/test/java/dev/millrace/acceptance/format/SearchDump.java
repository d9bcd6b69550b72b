package dev.millrace.acceptance.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.Site;
import dev.millrace.internal.json.JsonCodec;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** A deployment's indexes on a search server, as JSON that Elasticsearch and OpenSearch both load. */
final class SearchDump {
    /** The settings that the server gives an index, and would not accept. */
    private static final List<String> SERVERS_OWN =
            List.of("uuid", "version", "creation_date", "provided_name", "routing");

    private SearchDump() {}

    static String dump(Site site) {
        Http server = site.searchServer();
        ObjectNode indexes = JsonCodec.object();
        for (String name : new TreeSet<>(site.indexes())) {
            JsonNode definition = server.get("/" + name).ok().get(name);
            ObjectNode index = indexes.putObject(name)
                    .put("uuid", definition.at("/settings/index/uuid").asText());
            ((ObjectNode) definition.at("/settings/index")).remove(SERVERS_OWN);
            index.set("definition", definition);
            server.post("/" + name + "/_refresh").ok();
            ArrayNode documents = index.putArray("documents");
            for (JsonNode hit : server.get("/" + name + "/_search?version=true&size=100")
                    .ok()
                    .at("/hits/hits")) {
                documents.add(((ObjectNode) hit).retain("_id", "_version", "_source"));
            }
        }
        return indexes.toPrettyString();
    }

    /** Returns each index's new identity by its old one, since only the server can choose it. */
    static Map<String, String> load(Site site, String dump) throws IOException {
        Http server = site.searchServer();
        Map<String, String> identities = new HashMap<>();
        for (Map.Entry<String, JsonNode> each : JsonCodec.readTree(dump).properties()) {
            String path = "/" + each.getKey();
            JsonNode index = each.getValue();
            server.send("PUT", path, index.get("definition").toString()).ok();
            for (JsonNode document : index.get("documents")) {
                String id = Http.encode(document.get("_id").asText());
                server.post(
                                path + "/_doc/" + id + "?version_type=external&version=" + document.get("_version"),
                                document.get("_source").toString())
                        .ok();
            }
            server.post(path + "/_refresh").ok();
            identities.put(
                    index.get("uuid").asText(),
                    server.get(path + "/_settings").ok().findPath("uuid").asText());
        }
        return identities;
    }
}

package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.millrace.internal.json.JsonCodec;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The API's description, as a judge of requests and replies. */
final class Description {
    static final JsonNode DOCUMENT = JsonCodec.builder()
            .build()
            .valueToTree(new Load(LoadSettings.builder().build())
                    .loadFromInputStream(HttpApi.class.getResourceAsStream("openapi.yaml")));

    private static final SchemaRegistry REGISTRY =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final Map<JsonNode, Schema> SCHEMAS = new ConcurrentHashMap<>();

    /** Larger bodies are there to test sizes, and some hold what the validator's own parser refuses. */
    private static final int CHECKED_CHARACTERS = 100_000;

    private Description() {}

    /** Returns each operation by its method and path, such as {@code GET /head}. */
    static Map<String, JsonNode> operations() {
        var operations = new TreeMap<String, JsonNode>();
        DOCUMENT.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) ->
                        operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
        return operations;
    }

    static Optional<String> operationOf(String method, String path) {
        return operations().keySet().stream()
                .filter(operation -> (method + " " + path).matches(operation.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst();
    }

    static JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? DOCUMENT.requiredAt(node.get("$ref").asText().substring(1)) : node;
    }

    static void check(String method, String path, String request, Response response) {
        if (method.equals("HEAD")) {
            return;
        }
        if (response.status() >= 400) {
            checkContent(DOCUMENT.at("/components/responses/Failure"), response);
            return;
        }
        JsonNode operation = operations().get(operationOf(method, path).orElseThrow());
        checkContent(operation.required("responses").required(Integer.toString(response.status())), response);
        if (request != null && operation.has("requestBody")) {
            validate(operation.requiredAt("/requestBody/content/application~1json/schema"), request);
        }
    }

    static void validate(JsonNode schema, String json) {
        if (json.length() <= CHECKED_CHARACTERS) {
            assertThat(SCHEMAS.computeIfAbsent(schema, Description::compile).validate(json, InputFormat.JSON))
                    .as(json)
                    .isEmpty();
        }
    }

    private static void checkContent(JsonNode described, Response response) {
        described
                .path("headers")
                .forEachEntry(
                        (name, header) -> assertThat(response.header(name)).isNotEmpty());
        JsonNode content = described.path("content");
        if (content.isMissingNode()) {
            assertThat(response.body()).isEmpty();
        } else if (!content.has("*/*")) {
            JsonNode type = content.required(response.header("Content-Type").replaceFirst(";.*", ""));
            if (type.has("schema")) {
                validate(type.get("schema"), response.body());
            }
        }
    }

    private static Schema compile(JsonNode schema) {
        ObjectNode root = schema.deepCopy();
        root.set("$defs", DOCUMENT.at("/components/schemas"));
        return REGISTRY.getSchema(root.toString().replace("#/components/schemas/", "#/$defs/"));
    }
}

package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.failure.Code;
import dev.millrace.log.Filter;
import dev.millrace.server.http.message.HttpRefusal;
import dev.millrace.server.http.message.Route;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Served.Shared.class)
class DescriptionTest {
    private final Served served;
    private final Set<String> answered = new TreeSet<>();

    DescriptionTest(Served served) {
        this.served = served;
    }

    @Test
    void describesExactlyTheRoutesWithTheirRolesParametersAndBodies() {
        var real = new TreeMap<String, String>();
        for (Route route : served.routes()) {
            String name =
                    route.method().name() + " " + route.path().replace('<', '{').replace('>', '}');
            real.put(name, summary(route.role().toString(), route.parameters(), route.takesBody()));
        }
        var described = new TreeMap<String, String>();
        Description.operations()
                .forEach((name, operation) -> described.put(
                        name,
                        summary(
                                operation.at("/security/0/token/0").asText("anyone"),
                                parameters(operation, "query"),
                                operation.has("requestBody"))));

        assertThat(described).isEqualTo(real);
    }

    @Test
    void declaresEachPathParameter() {
        Description.operations()
                .forEach((name, operation) -> assertThat(parameters(operation, "path"))
                        .as(name)
                        .isEqualTo(Pattern.compile("\\{(\\w+)}")
                                .matcher(name)
                                .results()
                                .map(found -> found.group(1))
                                .toList()));
    }

    @Test
    void listsEveryCodeAsTheManualDoes() throws IOException {
        List<String> codes = Stream.concat(Stream.of(Code.values()), Stream.of(HttpRefusal.HttpCode.values()))
                .map(code -> code.name().toLowerCase(Locale.ROOT))
                .toList();

        assertThat(Description.DOCUMENT
                        .at("/components/schemas/Code/enum")
                        .valueStream()
                        .map(JsonNode::asText))
                .containsExactlyInAnyOrderElementsOf(codes);
        assertThat(Files.readString(Project.root().resolve("docs/http.md"))).contains(codes);
    }

    @Test
    void isWhatTheServerServes() {
        assertThat(served.client().get("/openapi.json").ok().json("")).isEqualTo(Description.DOCUMENT);
    }

    @Test
    void refusesAReplyWithAMemberThatItDoesNotDescribe() {
        Response head = served.client().get("/head");
        var altered = new Response(200, head.headers(), "{\"position\": \"0\", \"more\": 1}");

        assertThatThrownBy(() -> Description.check("GET", "/head", null, altered))
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void fitsARealReplyOfEveryOperation() {
        callTheLog();
        callAView();
        callACollection();
        callAConsumer();
        callASource();
        callErasures();
        Stream.of(
                        "/cluster",
                        "/cluster/owner/a",
                        "/health/live",
                        "/metrics",
                        "/openapi.json",
                        "/",
                        "/console/index.html")
                .forEach(path -> call("GET", path, null));
        await().atMost(Client.PATIENCE).untilAsserted(() -> call("GET", "/health/ready", null));

        assertThat(answered).isEqualTo(Description.operations().keySet());
    }

    private void callTheLog() {
        String events = "\"events\": [{\"type\": \"Tour\", \"data\": {\"name\": \"ada\"}}]";
        call("POST", "/streams/tour-1", "{" + events + "}");
        call("POST", "/events", "{\"appends\": [{\"stream\": \"tour-2\", " + events + "}]}");
        call("POST", "/events/query", "{\"query\": [{\"types\": [\"Tour\"]}]}");
        call("POST", "/head/skip", null);
        Stream.of(
                        "/streams",
                        "/access",
                        "/streams/tour-1",
                        "/streams/tour-1/0",
                        "/events?streams=tour-",
                        "/events/next?wait=0s",
                        "/head")
                .forEach(path -> call("GET", path, null));
        try (var live = new Subscriber(served.client(), "streams=tour-")) {
            Description.validate(
                    Description.DOCUMENT.at("/components/schemas/Event"),
                    live.next().data());
            answered.add("GET /events/live");
        }
    }

    private void callAView() {
        String definition = """
                {"version": %d, "streams": "tour-", "fold": "latest", "fields": {"name": "keyword"}, "search": true,
                 "switch": "manual"}""";
        call("PUT", "/views/tour", definition.formatted(1));
        Stream.of("documents/tour-1", "documents", "search")
                .forEach(read -> call("GET", "/views/tour/" + read + "?after=head&wait=2m", null));
        Stream.of(
                        "",
                        "/tour",
                        "/tour/definition",
                        "/tour/problems",
                        "/tour/documents/tour-1/events",
                        "/tour/documents/tour-1/history")
                .forEach(read -> call("GET", "/views" + read, null));
        try (var live = new PageSubscriber(served.client(), "/views/tour/live?wait=2m")) {
            Description.validate(
                    Description.DOCUMENT.at("/components/schemas/Documents"),
                    live.current().data());
            answered.add("GET /views/{view}/live");
        }
        call("POST", "/sql", "{\"sql\": \"SELECT name FROM tour\"}");
        Stream.of("pause", "resume", "throttle?rate=1000", "verify").forEach(this::operate);
        Stream.of("pause?part=grid", "rebuild", "cancel", "resume?part=grid").forEach(this::operate);
        call("PUT", "/views/tour", definition.formatted(2));
        Stream.of("switch", "rollback", "reindex").forEach(verb -> {
            operate(verb);
            await().atMost(Client.PATIENCE)
                    .until(() -> verb.equals("reindex")
                            || served.client()
                                    .get("/views/tour")
                                    .json("/building")
                                    .isNull());
        });
        call("DELETE", "/views/tour", null);
    }

    private void callACollection() {
        String documents = "/collections/requests/documents";
        call("PUT", documents + "/tour", "{}");
        call("POST", documents, "{\"documents\": [{\"key\": \"tour\", \"document\": {}}]}");
        Stream.of("/collections", documents, documents + "/tour", "/collections/requests/entries")
                .forEach(path -> call("GET", path, null));
        call("DELETE", documents + "/tour", null);
    }

    private void callAConsumer() {
        try (EventConsumer consumer = served.millrace().consume("tour", Filter.stream("tour-1"), event -> {
            throw new IOException("no guide");
        })) {
            await().atMost(Client.PATIENCE).until(() -> consumer.status().heldStreams() == 1);
            Stream.of("", "/tour", "/tour/problems").forEach(read -> call("GET", "/consumers" + read, null));
            Stream.of("pause", "skip?stream=tour-1", "throttle?rate=10", "reset?to=head", "resume")
                    .forEach(verb -> call("POST", "/consumers/tour/" + verb, null));
            call("GET", "/checkpoints", null);
            call(
                    "POST",
                    "/checkpoints",
                    "{\"consumers\": "
                            + served.client().send("GET", "/checkpoints", null).json("/consumers") + "}");
            call("DELETE", "/consumers/tour", null);
        }
    }

    /** A purge would rebuild the views that other tests use, so this has an instance of its own. */
    private void callErasures() {
        try (Served own = new Served()) {
            BiFunction<String, String, Response> call = (request, body) -> {
                String[] words = request.split(" ", -1);
                answered.add(Description.operationOf(words[0], words[1]).orElseThrow());
                return own.client().send(words[0], words[1], body);
            };
            call.apply("POST /events/restore", """
        {"events": [{"stream": "a", "version": 3, "position": "0", "id": "1", "type": "T", "recordedAt": "2020-01-01T00:00:00Z"}]}""").ok();
            String id = call.apply("POST /erasures", "{\"stream\": \"a\"}")
                    .ok()
                    .json("/id")
                    .asText();
            Stream.of(
                            "GET /erasures",
                            "GET /erasures/" + id,
                            "GET /streams/a",
                            "GET /sites",
                            "GET /expired",
                            "POST /erasures/purge")
                    .forEach(request -> call.apply(request, null).ok());
            String request = "{\"request\": "
                    + call.apply("GET /checkpoints/erasures", null).json("/requests/0/request") + "}";
            call.apply("POST /checkpoints/erasures", request).ok();
            call.apply("POST /checkpoints/erasures", request.replace("[3,3]", "[3,4]"))
                    .fails(400, "invalid_input")
                    .contains("lacks");
            call.apply("POST /checkpoints/erasures", "{\"request\": {\"part\": 0, \"isLast\": true}}")
                    .fails(400, "invalid_input");
            assertThat(call.apply("DELETE /sites/gone", null).status()).isEqualTo(404);
        }
    }

    private void callASource() {
        served.millrace().declareSources(List.of(new IdleSource("idle")));
        Stream.of("", "/idle").forEach(read -> call("GET", "/sources" + read, null));
        Stream.of("pause", "resume", "rescan").forEach(verb -> call("POST", "/sources/idle/" + verb, null));
        call("DELETE", "/sources/idle", null);
    }

    private void operate(String verb) {
        call("POST", "/views/tour/" + verb, null);
    }

    private void call(String method, String target, String body) {
        served.client().send(method, target, body).ok();
        answered.add(Description.operationOf(method, target.replaceFirst("\\?.*", ""))
                .orElseThrow());
    }

    private static String summary(String role, List<String> parameters, boolean body) {
        return role + " " + new TreeSet<>(parameters) + (body ? " with a body" : "");
    }

    private static List<String> parameters(JsonNode operation, String place) {
        return operation
                .path("parameters")
                .valueStream()
                .map(Description::resolve)
                .filter(parameter -> parameter.get("in").asText().equals(place))
                .map(parameter -> parameter.get("name").asText())
                .toList();
    }
}

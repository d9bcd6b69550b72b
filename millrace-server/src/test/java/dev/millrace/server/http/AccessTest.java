package dev.millrace.server.http;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.server.config.HttpSettings;
import dev.millrace.server.http.message.AccessRole;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(Served.Shared.class)
class AccessTest {
    private static final HttpSettings GUARDED =
            new HttpSettings("127.0.0.1", 0, new HttpSettings.Tokens("for-read", "for-write", "for-admin"), null);

    /** The rules, written down apart from the routes. A new route fails the test until it is here. */
    private static final Map<AccessRole, String> RULES = Map.of(
            AccessRole.ANYONE, "GET /health/live, GET /health/ready, GET /, GET /console/<file>",
            AccessRole.READ, """
                    GET /streams, GET /access, GET /views/{view}/documents/{key}/history,
                    GET /streams/{stream}, GET /streams/{stream}/{version}, GET /events, GET /events/live, GET /events/next,
                    GET /head, GET /views/{view}/live,
                    GET /views, GET /views/{view}, GET /views/{view}/definition, GET /views/{view}/problems,
                    GET /views/{view}/documents, GET /views/{view}/documents/{key}, GET /views/{view}/search,
                    GET /views/{view}/documents/{key}/events, POST /sql, GET /collections,
                    GET /collections/{name}/documents, GET /collections/{name}/documents/{key},
                    GET /collections/{name}/entries, GET /cluster, GET /cluster/owner/{id}, GET /metrics,
                    GET /openapi.json, GET /consumers, GET /consumers/{name}, GET /consumers/{name}/problems,
                    POST /events/query, GET /erasures, GET /erasures/{id}, GET /sites, GET /expired,
                    GET /sources, GET /sources/{name}, GET /checkpoints, GET /checkpoints/erasures""",
            AccessRole.WRITE, """
                    POST /streams/{stream}, POST /events, POST /collections/{name}/documents,
                    PUT /collections/{name}/documents/{key}, DELETE /collections/{name}/documents/{key}""",
            AccessRole.ADMIN, """
                    PUT /views/{view}, DELETE /views/{view}, POST /views/{view}/pause, POST /views/{view}/resume,
                    POST /views/{view}/throttle, POST /views/{view}/rebuild, POST /views/{view}/reindex,
                    POST /views/{view}/rollback, POST /views/{view}/switch, POST /views/{view}/cancel,
                    POST /views/{view}/verify, POST /head/skip,
                    POST /erasures, POST /erasures/purge, DELETE /sites/{name}, POST /events/restore,
                    DELETE /sources/{name}, POST /sources/{name}/pause, POST /sources/{name}/resume,
                    POST /sources/{name}/rescan, POST /checkpoints, POST /checkpoints/erasures,
                    DELETE /consumers/{name}, POST /consumers/{name}/pause, POST /consumers/{name}/resume,
                    POST /consumers/{name}/throttle, POST /consumers/{name}/reset, POST /consumers/{name}/skip""");

    private final Served served;
    private final Client local;

    AccessTest(Served served) {
        this.served = served;
        this.local = served.client();
    }

    @Test
    void everyRouteHasARule() {
        assertThat(served.routes().stream().map(route -> route.method().name() + " " + route.path()))
                .containsExactlyInAnyOrderElementsOf(Stream.of(AccessRole.values())
                        .flatMap(AccessTest::callsOf)
                        .toList());
    }

    @ParameterizedTest
    @EnumSource(AccessRole.class)
    void aTokenOpensTheRoutesOfItsRoleAndThoseBelowAndNoOthers(AccessRole held) {
        try (HttpApi api = served.another(GUARDED, Served.USUAL)) {
            var anonymous = new Client(api.url());
            Client http = held == AccessRole.ANYONE ? anonymous : anonymous.with("Authorization", "Bearer for-" + held);
            for (AccessRole needed : AccessRole.values()) {
                // Once let in, the unknown parameter stops each call before it does anything.
                int expected = held.compareTo(needed) >= 0 ? 400 : held == AccessRole.ANYONE ? 401 : 403;
                callsOf(needed).forEach(call -> {
                    String[] parts = call.replaceAll("[{<]\\w+[}>]", "x").split(" ", 2);
                    for (String method : parts[0].equals("GET") ? List.of("GET", "HEAD") : List.of(parts[0])) {
                        assertThat(http.send(method, parts[1] + "?unknown", null)
                                        .status())
                                .as(call)
                                .isEqualTo(expected);
                    }
                });
            }
        }
    }

    @Test
    void onlyTheExactTokenCounts() {
        try (HttpApi api = served.another(GUARDED, Served.USUAL)) {
            var http = new Client(api.url());
            http.with("Authorization", "bearer for-admin").get("/head").ok();
            for (String wrong :
                    List.of("Bearer FOR-ADMIN", "Bearer for-admi", "Bearer for-admin2", "Bearer", "Basic for-admin")) {
                Response response = http.with("Authorization", wrong).get("/head");
                response.fails(401, "unauthorized").doesNotContain("for-admi");
                assertThat(response.header("WWW-Authenticate")).isEqualTo("Bearer");
            }
        }
    }

    @Test
    void withTokensAnyHostIsServedAndNothingIsLearntWithoutOne() {
        try (HttpApi api = served.another(GUARDED, Served.USUAL)) {
            var http = new Client(api.url());
            http.raw("GET /head HTTP/1.1", "Host: shop.example", "Authorization: Bearer for-read")
                    .ok();
            http.get("/health/live").ok();
            http.with("Authorization", "Bearer for-read")
                    .with("X-HTTP-Method-Override", "DELETE")
                    .get("/views/notes")
                    .ok();
            http.get("/nowhere").fails(401, "unauthorized");
            http.delete("/events").fails(401, "unauthorized");
            try (Wire wire = http.wire(Wire.post("/events", "Content-Length: 1000"))) {
                wire.response().fails(401, "unauthorized");
            }
        }
    }

    @Test
    void withoutTokensListeningBeyondLoopbackIsRefused() {
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> new HttpListener(new HttpSettings("0.0.0.0", 0, HttpSettings.Tokens.NONE, null)))
                .contains("http.tokens");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8080, 200",
        "127.0.0.1, 200",
        "[::1]:7700, 200",
        "shop.example, 403",
        "localhost.shop.example, 403",
        "127.0.0.1.shop.example:7700, 403"
    })
    void withoutTokensOnlyALoopbackHostIsServed(String host, int status) {
        assertThat(local.raw("GET /head HTTP/1.1", "Host: " + host).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "User-Agent: curl, 200",
        "Origin: http://localhost:7700, 200",
        "Sec-Fetch-Site: same-origin, 200",
        "Origin: http://shop.example, 403",
        "Origin: http://localhost:3000, 403",
        "Origin: null, 403",
        "Sec-Fetch-Site: cross-site, 403"
    })
    void aPostWithoutABodyWorksFromCurlAndTheConsoleButNotFromAnotherPage(String header, int status) {
        assertThat(local.raw("POST /views/notes/resume HTTP/1.1", "Host: localhost:7700", header)
                        .status())
                .isEqualTo(status);
    }

    @Test
    void aBodyMustBeDeclaredAsJson() {
        String body = "{\"events\": [{\"type\": \"T\"}]}";
        for (String type : List.of("text/plain", "application/x-www-form-urlencoded", "text/plain; application/json")) {
            local.with("Content-Type", type).post("/streams/typed", body).fails(415, "unsupported_media_type");
        }
        local.get("/streams/typed").fails(404, "not_found");
        local.with("Content-Type", "Application/JSON; charset=utf-8")
                .post("/streams/typed", body)
                .ok();
    }

    @Test
    void theConsoleComesWithAStrictPolicyAndNothingElseOfTheClassPath() {
        Response page = local.with("Sec-Fetch-Site", "cross-site").get("/").ok();

        assertThat(page.header("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
        for (String file : List.of("..%2Fconsole%2Findex.html", "%2E%2E/simplelogger.properties", "none.js")) {
            local.get("/console/" + file).fails(404, "not_found");
        }
    }

    private static Stream<String> callsOf(AccessRole role) {
        return Stream.of(RULES.get(role).split(",\\s+", -1));
    }
}

package dev.millrace.internal.http;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Failures;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stand-in gives the answers of a server in trouble, and of something that is not Millrace. */
class ApiClientTest {
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private HttpServer server;

    private record Answer(int status, String type, String body) {}

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                asked.add(exchange.getRequestURI().toString());
                Answer answer = answers.size() > 1 ? answers.remove() : answers.element();
                exchange.getResponseHeaders().add("Content-Type", answer.type());
                exchange.sendResponseHeaders(answer.status(), 0);
                exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aBusyServerIsAskedAgain() {
        answers.addAll(List.of(
                problem(429, "overloaded"),
                problem(503, "unavailable"),
                new Answer(200, "application/json", "{\"a\": 1.10 }")));
        assertThat(JsonObject.of(client(Duration.ofMinutes(1)).persist(ApiCall.get("a")))
                        .get("a"))
                .hasToString("1.10");
        assertThat(asked).hasSize(3);
    }

    @Test
    void patienceRunsOutWithTheServersOwnWords() {
        answers.add(problem(503, "unavailable"));
        assertFails(Code.UNAVAILABLE, () -> client(Duration.ofMillis(100)).persist(ApiCall.get("a")))
                .isEqualTo("why");
    }

    @Test
    void anAnswerArrivesWhileTheApplicationKeepsTheCommonPoolBusy() {
        answers.add(new Answer(200, "application/json", "{}"));
        int threads = ForkJoinPool.getCommonPoolParallelism();
        var begun = new Semaphore(0);
        var done = new Semaphore(0);
        for (int i = 0; i < threads; i++) {
            ForkJoinPool.commonPool().execute(() -> {
                begun.release();
                done.acquireUninterruptibly();
            });
        }
        begun.acquireUninterruptibly(threads);
        try {
            assertThat(client(Duration.ZERO).persist(ApiCall.get("a"))).isEqualTo(Json.EMPTY_OBJECT);
        } finally {
            done.release(threads);
        }
    }

    @Test
    void aRefusalIsNotRepeated() {
        answers.add(problem(409, "version_conflict"));
        assertFails(Code.VERSION_CONFLICT, () -> client(Duration.ofMinutes(1)).persist(ApiCall.get("a")));
        assertThat(asked).hasSize(1);
    }

    @Test
    void anotherProgramOnThePortIsToldApart() {
        answers.add(new Answer(200, "text/html", "<html>"));
        assertFails(Code.UNAVAILABLE, () -> client(Duration.ZERO).exchange(ApiCall.get("a")))
                .contains("not as Millrace does");
    }

    @Test
    void aServerOfAnOlderReleaseIsNamed() {
        answers.add(
                new Answer(
                        400,
                        "application/problem+json",
                        "{\"code\":\"invalid_input\",\"detail\":\"the query parameter api is unknown; this call takes none\"}"));

        try (var client = new RemoteMillrace(settings(Duration.ofMinutes(1)))) {
            assertFails(
                            Code.INVALID_CONFIGURATION,
                            () -> client.control("orders").rebuild())
                    .contains("did nothing; upgrade it");
        }
        assertThat(asked).containsExactly("/views/orders/rebuild?api=2");
    }

    @Test
    void aReadFailsAtOnceWithTheServiceThatIsDown() {
        answers.add(new Answer(
                503,
                "application/problem+json",
                "{\"code\":\"unavailable\",\"detail\":\"why\",\"service\":\"search\"}"));

        Failures.assertOutage(
                Code.UNAVAILABLE,
                Service.SEARCH,
                () -> client(Duration.ofMinutes(1)).exchange(ApiCall.get("a")));
        assertThat(asked).hasSize(1);
    }

    @Test
    void aChangeIsRepeatedOnlyWhileNothingWasDone() {
        answers.addAll(List.of(
                problem(429, "overloaded"),
                new Answer(
                        503, "application/problem+json", "{\"code\":\"closed\",\"detail\":\"why\",\"stopping\":true}"),
                new Answer(504, "text/html", "<html>")));

        assertFails(Code.UNAVAILABLE, () -> client(Duration.ofMinutes(1)).exchange(ApiCall.post("a")))
                .contains("may or may not");
        assertThat(asked).hasSize(3);
    }

    @Test
    void aLaterRefusalDoesNotClaimThatALostChangeHadNoEffect() {
        answers.addAll(List.of(new Answer(504, "text/html", "<html>"), problem(429, "overloaded")));

        assertFails(Code.UNAVAILABLE, () -> client(Duration.ofMillis(100)).persist(ApiCall.post("a")))
                .contains("may or may not");
    }

    private ApiClient client(Duration patience) {
        return new ApiClient(settings(patience));
    }

    private ClientSettings settings(Duration patience) {
        ClientSettings settings =
                ClientSettings.of("127.0.0.1:" + server.getAddress().getPort() + "/");
        settings.retryFor = patience;
        return settings;
    }

    private static Answer problem(int status, String code) {
        return new Answer(status, "application/problem+json", "{\"code\":\"" + code + "\",\"detail\":\"why\"}");
    }
}

package dev.millrace.client;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.failure.Code;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stand-in gives the answers of a server in trouble, and of something that is not Millrace. */
class ClientTest {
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
    void aRefusalIsNotRepeated() {
        answers.add(problem(409, "version_conflict"));
        assertFails(Code.VERSION_CONFLICT, () -> client(Duration.ofMinutes(1)).persist(ApiCall.get("a")));
        assertThat(asked).hasSize(1);
    }

    @Test
    void anotherProgramOnThePortIsToldApart() {
        answers.add(new Answer(200, "text/html", "<html>"));
        assertFails(Code.UNAVAILABLE, () -> client(Duration.ZERO).call(ApiCall.get("a")))
                .contains("not as Millrace does");
    }

    @Test
    void aLiveReadGoesOnAfterTheLastWholeEvent() {
        answers.add(new Answer(
                200, "text/event-stream", ": hello\n\nid: 1\ndata: {\"position\":\"1\"}\n\nid: 2\ndata: {\"posi"));
        answers.add(new Answer(200, "text/event-stream", "id: 2\ndata: {\"position\":\"2\"}\n\n"));
        List<String> seen = new ArrayList<>();
        client(Duration.ZERO)
                .follow(ApiCall.get("live"), "0", event -> seen.add(event.text("position")) && seen.size() < 2);
        assertThat(seen).containsExactly("1", "2");
        assertThat(asked).containsExactly("/live?after=0", "/live?after=1");
    }

    private ApiClient client(Duration patience) {
        return new ApiClient("127.0.0.1:" + server.getAddress().getPort() + "/", null, null, patience);
    }

    private static Answer problem(int status, String code) {
        return new Answer(status, "application/problem+json", "{\"code\":\"" + code + "\",\"detail\":\"why\"}");
    }
}

package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.view.read.ReadRouter;
import dev.millrace.json.Json;
import dev.millrace.log.Version;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.spi.query.Conditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Served.Shared.class)
class OverloadTest {
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final String BODY_BYTES = "millrace_http_held_bytes{kind=\"request\"}";
    private static final String REPLY_BYTES = "millrace_http_held_bytes{kind=\"reply\"}";
    private static final String SUBSCRIBERS = "millrace_http_subscribers";
    private static final String MEGABYTE = "\"" + "x".repeat(1_000_000) + "\"";
    private static final String EVENT = "{\"events\": [{\"type\": \"T\"}]}";

    private final Served served;
    private final List<Wire> wires = new ArrayList<>();
    private final ByteBudget reads = new ByteBudget(32_000_000);
    private HttpApi api;
    private Client http;

    OverloadTest(Served served) {
        this.served = served;
    }

    @AfterEach
    void stop() {
        wires.forEach(Wire::close);
        served.client().post("/views/notes/resume?part=grid").ok();
        api.close();
    }

    @Test
    void unfinishedRequestsHoldNothingUp() {
        start(2, Client.PATIENCE);
        for (int i = 0; i < 100; i++) {
            open(Wire.post("/streams/unfinished", "Content-Length: 8000000") + "{");
            open("GET /head HTTP/1.1\r\nHo");
        }

        http.append("beside-unfinished", "T", MEGABYTE);
        http.get("/streams/beside-unfinished").ok();
    }

    @Test
    void aSilentBodyTimesOutAndWritesNothing() {
        start(2, SHORT);

        open(Wire.post("/streams/silent", "Content-Length: 100") + EVENT)
                .response()
                .fails(408, "request_timeout");
        served.client().get("/streams/silent").fails(404, "not_found");
    }

    @Test
    void aTricklingBodyTimesOut() {
        start(2, SHORT);
        Wire wire = open(Wire.post("/streams/trickle", "Content-Length: 1000000"));

        await().atMost(Client.PATIENCE).until(() -> wire.hasInput() || !wire.tryWrite(" "));
        wire.response().fails(408, "request_timeout");
    }

    @Test
    void tricklingHeadersLoseTheirConnection() {
        start(2, SHORT);
        Wire wire = open("GET /head HTTP/1.1\r\nPadding: ");

        await().atMost(Client.PATIENCE).until(() -> !wire.tryWrite("x"));
    }

    @Test
    void largeBodiesPastTheBudgetAreRefusedWhileSmallOnesPass() {
        start(2, Client.PATIENCE);
        Wire hog = open(Wire.post("/streams/hog", "Content-Length: 8000000") + " ".repeat(2_500_000));
        awaitMeter(BODY_BYTES, bytes -> bytes > 2_500_000);

        http.post("/streams/refused", "{\"events\": [{\"type\": \"T\", \"data\": " + MEGABYTE + "}]}")
                .fails(429, "overloaded");
        http.append("small", "T", "1");
        hog.close();
        awaitMeter(BODY_BYTES, bytes -> bytes == 0);
        http.append("admitted", "T", MEGABYTE);
    }

    @Test
    void largeRepliesPastTheBudgetAreRefusedWhileSmallOnesPass() {
        start(2, Client.PATIENCE);
        Wire hog = open(Wire.get("/streams/" + heavyStream()));
        awaitMeter(REPLY_BYTES, bytes -> bytes > 10_000_000);

        http.get("/streams/heavy").fails(429, "overloaded");
        http.get("/head").ok();
        hog.close();
        awaitMeter(REPLY_BYTES, bytes -> bytes == 0);
        http.get("/streams/heavy").ok();
    }

    @Test
    void aClientThatStopsTakingItsReplyIsCutOff() {
        start(2, SHORT);
        Wire stalled = open(Wire.get("/streams/" + heavyStream()));
        await().atMost(Client.PATIENCE).until(stalled::hasInput);

        awaitMeter(REPLY_BYTES, bytes -> bytes == 0);
        assertThat(stalled.response().body().length()).isLessThan(12_000_000);
    }

    @Test
    void readsPastTheLimitAreRefusedWhileProbesWritesAndOperatorsPass() {
        start(2, Client.PATIENCE);
        List<Wire> readers = waitingReaders(3);

        await().atMost(Client.PATIENCE).until(() -> withInput(readers).size() == 1);
        Wire refused = withInput(readers).get(0);
        refused.response().fails(429, "overloaded");
        http.get("/health/live").ok();
        http.get("/health/ready").ok();
        http.append("beside-readers", "T", "1");
        http.post("/views/notes/resume?part=grid").ok();
        readers.stream()
                .filter(reader -> !reader.equals(refused))
                .forEach(reader -> reader.response().ok());
    }

    @Test
    void readersThatWaitForAPausedViewLeaveTheTurnToOthers() {
        start(8, Client.PATIENCE);
        List<Wire> readers = waitingReaders(4);

        for (int i = 0; i < 10; i++) {
            http.get("/views/keyed/documents/none").fails(404, "not_found");
        }
        http.post("/views/notes/resume?part=grid").ok();
        readers.forEach(reader -> reader.response().ok());
    }

    @Test
    void queriesThatWaitHoldNoPermitAndAFloodOfThemLeavesRoomForOtherReads() {
        start(2, Client.PATIENCE);
        pauseBehind();
        List<Wire> queries = Stream.generate(() -> open(Wire.get("/views/notes/documents?after=head&wait=2m")))
                .limit(9)
                .toList();
        await().atMost(Client.PATIENCE).until(() -> withInput(queries).size() == 1);
        Wire refused = withInput(queries).get(0);
        refused.response().fails(429, "overloaded");
        http.get("/views/keyed/documents").ok();
        http.get("/views/notes/search").ok();
        http.get("/head").ok();

        queries.forEach(Wire::close);
        await().atMost(Client.PATIENCE).until(() -> !isRunning(ReadRouter.class));
    }

    @Test
    void aSlowQueryHoldsUpNoOtherViewAndStopsOnceItsClientHasGone() {
        start(2, Client.PATIENCE);
        String position = http.append("note-long", "Noted", "{\"author\": \"" + "a".repeat(500_000) + "\"}");
        String like = "author LIKE '%" + "a".repeat(900) + "b'";
        String body = Json.of(Map.of(
                        "after",
                        position,
                        "wait",
                        "2m",
                        "sql",
                        "SELECT __key FROM notes WHERE " + String.join(" OR ", Collections.nCopies(100, like))))
                .toString();
        Wire slow = open(Wire.post("/sql", "Content-Length: " + body.length()) + body);
        await().atMost(Client.PATIENCE).until(() -> isRunning(Conditions.class));
        http.get("/views/keyed/documents").ok();
        http.get("/collections/requests/documents").ok();
        assertThat(slow.hasInput()).isFalse();

        slow.close();
        await().atMost(Client.PATIENCE)
                .ignoreException(NoSuchElementException.class)
                .until(() -> http.meter(
                                "millrace_http_requests_seconds_count{method=\"POST\",route=\"/sql\",status=\"503\"}")
                        == 1);
        assertThat(isRunning(Conditions.class)).isFalse();
        http.append("note-long", "Noted", "null");
    }

    @Test
    void aRequestThatIsPipelinedBehindASlowReadIsLeftForANewConnection() {
        start(2, Client.PATIENCE);
        pauseBehind();
        Wire wire = open(Wire.get("/views/notes/documents?after=head&wait=2s"));
        await().atMost(Client.PATIENCE).until(() -> isRunning(ReadRouter.class) || wire.hasInput());
        wire.write(Wire.get("/head"));
        Response first = wire.response();
        first.fails(503, "not_caught_up");
        if (!first.headers().allValues("Connection").contains("close")) {
            // It came too late to be noticed, and so must be answered.
            wire.response().ok();
        }
    }

    @Test
    void aSubscribersBatchWaitsInTheLogWhileMemoryIsFull() {
        start(2, Client.PATIENCE);
        ByteBudget.Reservation others = reads.share();
        others.take(reads.largestShare());
        try (var subscriber = new Subscriber(http, "streams=" + heavyStream())) {
            assertThat(subscriber.wire.lines().limit(4)).isSubsetOf(":", "");
            others.release();
            assertThat(subscriber.next().data()).contains("\"version\":0,");
        }
    }

    @Test
    void aCallMayTakeLongerThanAClientMayBeSilent() {
        start(2, SHORT);
        pauseBehind();

        http.get("/views/notes/documents?after=head&wait=3s").fails(503, "not_caught_up");
    }

    @Test
    void subscribersAreBoundedAndOneThatLeavesMakesRoom() {
        start(2, Client.PATIENCE);
        try (var first = new Subscriber(http, "after=head");
                var second = new Subscriber(http, "after=head")) {
            http.get("/events/live").fails(429, "overloaded");
            assertThat(first.wire.lines().filter(":"::equals).limit(3))
                    .as("heartbeats")
                    .hasSize(3);
            second.wire.close();
            awaitMeter(SUBSCRIBERS, count -> count == 1);
        }
        new Subscriber(http, "after=head").close();
    }

    @Test
    void aSubscriberThatStopsReadingHoldsNothingUpAndIsCutOff() {
        start(2, SHORT);
        try (var stalled = new Subscriber(http, "streams=" + heavyStream());
                var reading = new Subscriber(http, "streams=beside-stalled")) {
            awaitMeter(SUBSCRIBERS, count -> count == 1);
            String position = served.client().append("beside-stalled", "T", "1");

            assertThat(reading.next().id()).isEqualTo(position);
            assertThat(stalled.wire
                            .lines()
                            .filter(line -> line.startsWith("id: "))
                            .count())
                    .isLessThan(12);
        }
    }

    @Test
    void closingFinishesRequestsInFlightEndsLiveStreamsAndRefusesNewCalls() {
        start(2, Client.PATIENCE);
        Wire writer = open(Wire.post("/streams/drained", "Content-Length: " + EVENT.length()) + EVENT.charAt(0));
        awaitMeter(BODY_BYTES, bytes -> bytes > 0);
        try (var live = new Subscriber(http, "after=head")) {
            var closed = CompletableFuture.runAsync(api::close, task -> new Thread(task).start());

            assertThat(live.wire.lines()).isSubsetOf(":", "");
            http.get("/health/ready").fails(503, "closed");
            writer.write(EVENT.substring(1));
            writer.response().ok();
            closed.join();
        }
        served.client().get("/streams/drained/0").ok();
    }

    @Test
    void closingDoesNotWaitForASubscriberThatHasStoppedReading() {
        start(2, Duration.ofDays(1));
        try (var stalled = new Subscriber(http, "streams=" + heavyStream())) {
            stalled.next();
            api.close();

            assertThat(stalled.wire
                            .lines()
                            .filter(line -> line.startsWith("id: "))
                            .count())
                    .isLessThan(11);
        }
    }

    private void start(int requests, Duration patience) {
        var capacity = new HttpLimits(
                1_000,
                requests,
                1,
                1,
                4_000_000,
                reads,
                2,
                patience,
                Client.PATIENCE,
                Duration.ofMillis(100),
                Duration.ofDays(1));
        api = served.another(Served.LOCAL, capacity);
        http = new Client(api.url());
    }

    private Wire open(String text) {
        Wire wire = http.wire(text);
        wires.add(wire);
        return wire;
    }

    /** Returns a stream that is more than the sockets between client and server can hold. */
    private String heavyStream() {
        while (served.millrace().log().event("heavy", new Version(11)).isEmpty()) {
            served.client().append("heavy", "T", MEGABYTE);
        }
        return "heavy";
    }

    private void pauseBehind() {
        served.client().post("/views/notes/pause?part=grid").ok();
        served.client().append("note-behind", "Noted", "{}");
    }

    private List<Wire> waitingReaders(int count) {
        pauseBehind();
        return Stream.generate(() -> open(Wire.get("/views/notes/documents/note-behind?after=head&wait=2m")))
                .limit(count)
                .toList();
    }

    private void awaitMeter(String name, Predicate<Double> condition) {
        await().atMost(Client.PATIENCE).until(() -> http.meter(name), condition);
    }

    private static boolean isRunning(Class<?> code) {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(code.getName()));
    }

    private static List<Wire> withInput(List<Wire> wires) {
        return wires.stream().filter(Wire::hasInput).toList();
    }
}

package dev.millrace.server.http;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.client.MillraceClient;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.Put;
import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.json.Json;
import dev.millrace.log.Appended;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.query.Where;
import dev.millrace.server.config.HttpSettings;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.FaultProxy.Mode;
import dev.millrace.testsupport.Ports;
import dev.millrace.view.After;
import dev.millrace.view.Live;
import dev.millrace.view.Part;
import java.io.File;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Two proxies in front of one server stand for two members. */
@ExtendWith(Served.Shared.class)
class ClientFaultsTest {
    private final Served served;
    private final String stream = Client.fresh("note-");
    private final HttpApi server;
    private final FaultProxy first;
    private final FaultProxy second;
    private final MillraceClient.Builder both;

    record Note(String text) {}

    ClientFaultsTest(Served served) {
        this.served = served;
        this.server = served.another(Served.LOCAL, Served.USUAL);
        this.first = FaultProxy.before(server.url());
        this.second = FaultProxy.before(server.url());
        this.both = MillraceClient.builder().url(first.reroute(server.url()), second.reroute(server.url()));
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
        server.close();
    }

    @Test
    void anAppendWhoseAnswerIsLostIsStoredOnce() {
        first.set(Mode.LOSE_REPLIES);
        try (MillraceClient client = both.connect()) {
            Appended done = client.log().append(stream, Expected.none(), new Note("a"), new Note("b"));

            assertThat(done.appended()).isEqualTo(2);
            assertThat(served.millrace().log().events(stream))
                    .hasSize(2)
                    .last()
                    .matches(event -> event.position().equals(done.position()));
        }
    }

    @Test
    void anotherChangeWhoseAnswerIsLostIsNotRepeated() {
        first.set(Mode.LOSE_REPLIES);
        try (MillraceClient client = both.connect()) {
            DocumentCollection<Json> requests = client.collection("requests");

            assertFails(Code.UNAVAILABLE, () -> requests.put(Put.of(stream, Json.EMPTY_OBJECT), Precondition.absent()))
                    .contains("may or may not");
            requests.delete(stream, Precondition.present());
        }
    }

    @Test
    void anyChangeGoesToTheNextMemberIfTheFirstIsDown() {
        try (MillraceClient client = MillraceClient.connect("127.0.0.1:" + Ports.free() + ", " + server.url())) {
            assertThat(client.collection("requests")
                            .put(Put.of(stream, Json.EMPTY_OBJECT), Precondition.absent())
                            .key())
                    .isEqualTo(stream);
            assertThat(client.isReady()).isTrue();
        }
    }

    @Test
    void aFrozenMemberIsLeftAndASlowOneIsWaitedFor() {
        Position written = served.millrace()
                .log()
                .append(stream, Expected.none(), new Note("a"))
                .position();
        first.set(Mode.FREEZE);
        try (MillraceClient client = both.failoverAfter(Duration.ofMillis(500))
                .timeout(Duration.ofDays(1))
                .connect()) {
            assertThat(client.async().log().head())
                    .succeedsWithin(Client.PATIENCE)
                    .isEqualTo(written);

            served.millrace().control("keyed").pause(Part.GRID);
            try {
                client.log().append(stream, Expected.any(), NewEvent.of("Keyed", Map.of("key", stream)));
                After longerThanTheProbes = After.HEAD.waitingUpTo(Duration.ofMillis(1_500));
                assertFails(
                        Code.NOT_CAUGHT_UP,
                        () -> client.view("keyed").after(longerThanTheProbes).get(stream));
            } finally {
                served.millrace().control("keyed").resume(Part.GRID);
            }
        }
    }

    @Test
    void noCallOutlastsItsTimeLimitOrItsClient() {
        first.set(Mode.FREEZE);
        second.set(Mode.FREEZE);
        try (MillraceClient client = both.timeout(Duration.ofMillis(100)).connect()) {
            assertFails(Code.UNAVAILABLE, () -> client.log().head()).contains("did not answer in time");
            assertThatThrownBy(client.log().appendAsync(stream, Expected.any(), new Note("a"))::join)
                    .hasMessageContaining("may or may not");
        }
        MillraceClient patient = both.timeout(Duration.ofDays(1))
                .failoverAfter(Duration.ofDays(1))
                .connect();
        CompletableFuture<Position> waiting =
                CompletableFuture.supplyAsync(() -> patient.log().head());
        patient.close();
        assertFails(Code.CLOSED, () -> patient.log().head());
        assertThat(waiting).failsWithin(Client.PATIENCE).withThrowableThat().withMessageContaining("has been closed");
    }

    @Test
    void subscriptionsGoOnThroughOtherMembersWithNoGapOrRepeat() {
        try (MillraceClient client = both.connect();
                Subscription subscription = client.log().subscribe(Position.START, Filter.stream(stream))) {
            var published = new Received<>(client.log().publisher(Position.START, Filter.stream(stream)));
            for (int version = 0; version < 4; version++) {
                (version % 2 == 0 ? second : first).set(Mode.PASS);
                (version % 2 == 0 ? first : second).set(version < 2 ? Mode.LOSE_REPLIES : Mode.CUT);
                served.millrace().log().append(stream, Expected.any(), new Note("a"));

                assertThat(subscription.poll(Client.PATIENCE))
                        .extracting(Event::version)
                        .containsExactly(new Version(version));
                assertThat(published.next().version()).isEqualTo(new Version(version));
            }
        }
    }

    @Test
    void aLivePageIsStaleWhileNoMemberAnswersAndThenGoesOn() {
        try (MillraceClient client = both.retryFor(Duration.ZERO).connect()) {
            client.log().append(stream, Expected.any(), new Note("before"));
            var pages = new Received<>(client.view("notes", Note.class)
                    .after(After.HEAD.waitingUpTo(Client.PATIENCE))
                    .live(Query.where(Where.key().is(stream))));
            Documents<Note> before = pages.nextThat(Live::isCurrent).page();

            second.set(Mode.CUT);
            first.set(Mode.CUT);
            assertThat(pages.nextThat(state -> !state.isCurrent()).page()).isEqualTo(before);

            served.millrace().log().append(stream, Expected.any(), new Note("after"));
            second.set(Mode.PASS);
            assertThat(pages.nextThat(state -> state.isCurrent()
                                    && !state.page().documents().equals(before.documents()))
                            .page()
                            .documents())
                    .containsExactly(new Keyed<>(stream, new Note("after")));
        }
    }

    @Test
    void aTokenIsSentAndNeverShown() {
        var settings = new HttpSettings("127.0.0.1", 0, new HttpSettings.Tokens("reader-secret", null, null), null);
        try (HttpApi guarded = served.another(settings, Served.USUAL);
                MillraceClient reader = MillraceClient.connect(guarded.url(), "reader-secret");
                MillraceClient stranger = MillraceClient.connect(guarded.url(), "wrong-secret")) {
            assertThat(reader.view("notes")
                            .query(Query.where("author = ?", "x".repeat(10_000)))
                            .documents())
                    .isEmpty();
            assertFails(Code.INVALID_CONFIGURATION, () -> reader.log().append(stream, Expected.any(), new Note("a")))
                    .contains("write token")
                    .doesNotContain("secret");
            assertFails(Code.INVALID_CONFIGURATION, () -> stranger.log().head())
                    .contains("token")
                    .doesNotContain("secret");
        }
    }

    @Test
    void aWrongPathIsNotTakenForAnAbsentDocument() {
        try (MillraceClient client = MillraceClient.connect(server.url() + "/api")) {
            assertFails(Code.INVALID_CONFIGURATION, () -> client.view("notes").get(stream))
                    .contains("URL");
        }
    }

    @Test
    void aClientOfALaterReleaseIsRefused() {
        assertThat(served.client().get("/head?api=" + (Protocol.LEVEL + 1)).text("/detail"))
                .contains("upgrade the server");
    }

    @Test
    void aCollectionGetsTheTimeToLiveOfTheClientsDefinition() {
        try (MillraceClient client = both.connect()) {
            var brief = CollectionDefinition.of("recent", Note.class).ttl(Duration.ofMinutes(1));

            assertThat(client.collection(brief).put(stream, new Note("a")).expiresAt())
                    .isNotNull();
        }
    }

    @Test
    void itNeedsOnlyTheApiAndJackson() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.matches(".*(millrace-(api|client)/|/jackson-|millrace-server/target/test-classes).*")) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
        }
        try (var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> loader.loadClass(Millrace.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
            assertThat(loader.loadClass(ClientProgram.class.getName())
                            .getMethod("run", String.class, String.class)
                            .invoke(null, server.url(), stream))
                    .isEqualTo("alone 1 1");
        }
    }

    record Count(int n) {}

    @Test
    void nothingOfOneLogIsTakenForAnothers() {
        Entity<Count> counts = Entity.of("count-", Count.class)
                .on(Count.class, (sum, next) -> new Count((sum == null ? 0 : sum.n) + next.n));
        try (Served old = new Served();
                Served anew = new Served();
                HttpApi before = old.another(Served.LOCAL, Served.USUAL);
                HttpApi after = anew.another(Served.LOCAL, Served.USUAL);
                FaultProxy proxy = FaultProxy.before(before.url());
                MillraceClient client = MillraceClient.connect(proxy.reroute(before.url()), null);
                Subscription subscription = client.log().subscribe(Position.START, Filter.ALL)) {
            for (int i = 0; i < 350; i++) {
                old.millrace().log().append("count-1", Expected.any(), new Count(1));
                anew.millrace().log().append("count-1", Expected.any(), new Count(i < 150 ? 1 : 2));
            }
            assertThat(client.entity(counts).get("1")).contains(new Count(350));
            assertThat(subscription.poll(Client.PATIENCE)).isNotEmpty();

            proxy.retarget(URI.create(after.url()).getPort());
            before.close();
            assertThat(client.entity(counts).get("1")).contains(new Count(550));
            assertFails(Code.UNKNOWN_POSITION, () -> subscription.poll(Client.PATIENCE))
                    .contains("another log");
        }
    }
}

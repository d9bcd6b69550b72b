package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.consumer.Widening;
import dev.millrace.erasure.Erasure;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumerBackupTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Filter ORDERS = Filter.streams("order-");

    private final List<String> handled = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    private Session source;
    private Session target;

    @BeforeEach
    void start() throws IOException {
        source = new Session(directory.resolve("source"), "");
        target = new Session(directory.resolve("target"), "");
    }

    @AfterEach
    void stop() {
        source.close();
        target.close();
    }

    @Test
    void aRestoredConsumerGetsItsBacklogAndNothingElseWhereverItFirstStarted() {
        append("order-1", "Old");
        append("order-2", "Gone");
        source.run("erase", "--stream", "order-2").ok();
        handle(source, mailer("fromStart", ORDERS));
        handle(source, mailer("fromHead", ORDERS).startingAtHead());
        handle(source, mailer("dropped", ORDERS));
        source.run("consumers", "drop", "dropped").ok();
        append("order-1", "Waiting");
        source.run("consumers", "throttle", "fromHead", "500").ok();
        source.run("consumers", "pause", "fromHead").ok();

        assertThat(move())
                .contains("Consumer fromStart goes on", "Consumer fromHead is paused")
                .doesNotContain("dropped");

        assertThat(target.run("consumers").ok()).contains("paused, at most 500/s");
        target.run("consumers", "resume", "fromHead").ok();
        assertThat(handle(target, mailer("fromStart", ORDERS))).containsExactly("Waiting");
        assertThat(handle(target, mailer("fromHead", ORDERS).startingAtHead())).containsExactly("Waiting");
    }

    @Test
    void aConsumerThatHeldAStreamGoesOnFromTheHeldEvent() {
        append("order-1", "Done");
        append("order-2", "Bad");
        append("order-1", "Later");
        try (EventConsumer failing = source.server.millrace().consume("mailer", ORDERS, event -> {
            if (event.type().equals("Bad")) {
                throw new IOException("no such mailbox");
            }
        })) {
            await().atMost(PATIENCE)
                    .until(() -> failing.status().heldStreams() == 1
                            && failing.status().lag() == 1);
        }

        move();

        assertThat(handle(target, mailer("mailer", ORDERS))).containsExactly("Bad", "Later");
    }

    @Test
    void theFilterComesAlongSoThatAWiderOneIsStillRefused() throws IOException {
        append("invoice-1", "LeftOut");
        append("order-1", "Done");
        handle(source, mailer("mailer", ORDERS));

        move();

        assertThat(Files.readString(directory.resolve("backup/manifest.json"))).contains("\"format\":2");
        assertThatThrownBy(() -> handle(target, mailer("mailer", Filter.ALL))).hasMessageContaining("invoice-1");
    }

    @Test
    void aConsumerThatHasHandledNothingOrWasStartedTooEarlyMissesNothing() {
        handle(source, mailer("mailer", ORDERS).startingAtHead());
        append("order-1", "Waiting");
        move();
        target.run("consumers", "reset", "mailer", "head").ok();

        target.run("restore", directory.resolve("backup").toString()).ok();

        assertThat(handle(target, mailer("mailer", ORDERS).startingAtHead())).containsExactly("Waiting");
    }

    @Test
    void aConsumerHearsOfTheErasuresThatItHadNotPassed() {
        List<String> heard = new CopyOnWriteArrayList<>();
        ConsumerDefinition copier = mailer("copier", ORDERS)
                .onErasure(erasure -> heard.add(erasure.streams().toString()));
        append("order-1", "Copied");
        append("order-2", "Copied");
        source.run("erase", "--stream", "order-1").ok();
        handle(source, copier);
        source.run("erase", "--stream", "order-2", "--wait").ok();
        heard.clear();

        move();
        target.run("restore", directory.resolve("backup").toString()).ok();

        assertThat(handle(target, copier)).isEmpty();
        assertThat(heard).containsExactly("{order-2=[0]}");
        target.run("append", "order-2", "New", "{}").ok();
        assertThat(target.run("erase", "--stream", "order-1", "--wait").ok()).contains("No copy is left");
        assertThat(handle(target, copier)).containsExactly("New");
    }

    @Test
    void whatLayBeforeAStartAtTheHeadIsStillNotOwedToAWiderFilter() {
        append("invoice-1", "BeforeItsTime");
        handle(source, mailer("mailer", ORDERS).startingAtHead());
        append("invoice-1", "LeftOut");
        append("order-1", "Done");
        handle(source, mailer("mailer", ORDERS));

        move();

        assertThat(handle(target, mailer("mailer", Filter.ALL).whenWidened(Widening.REPLAY)))
                .containsExactly("LeftOut", "Done");
    }

    @Test
    void aConsumerThatRunsDuringTheRestoreGetsOnlyItsBacklog() {
        append("order-1", "Done");
        handle(source, mailer("mailer", ORDERS));
        append("order-1", "Waiting");
        handled.clear();

        try (EventConsumer early = target.server.millrace().consume(mailer("mailer", ORDERS))) {
            move();
            early.awaitCaughtUp(PATIENCE);
        }

        assertThat(handled).containsExactly("Waiting");
    }

    @Test
    void aServerOfAnotherSiteIsRefused() throws IOException {
        append("order-1", "Done");
        handle(source, mailer("mailer", ORDERS));
        String backup = directory.resolve("backup").toString();
        assertThat(source.run("backup", backup).ok()).contains("1 event, 1 consumer, 0 views");

        try (var other = new Session(directory.resolve("other"), "site: other")) {
            assertThat(other.run("restore", backup).failed(1)).contains("site: main", "Nothing was written");
            assertThat(other.portableLog()).isEmpty();
        }
    }

    @Test
    void aRestoredErasureOfARowDoesNotMakePurgesWaitForItsSource() {
        Millrace restored = target.server.millrace();
        restored.forClients().restoreErasure(Json.parse("""
    {"id": "e1", "part": 0, "isLast": true, "types": [], "streams": {}, "alsoExpired": [], "includers": ["customers/"]}"""));

        restored.erasures().purge();

        assertThat(restored.erasures().await("e1", PATIENCE).state()).isEqualTo(Erasure.State.DONE);
    }

    private void append(String stream, String type) {
        source.run("append", stream, type, "{}").ok();
    }

    /** Returns the restore's notes. */
    private String move() {
        String backup = directory.resolve("backup").toString();
        source.run("backup", backup).ok();
        Session.Outcome restored = target.run("restore", backup);
        return restored.ok() + restored.err();
    }

    private ConsumerDefinition mailer(String name, Filter filter) {
        return ConsumerDefinition.of(name, filter, event -> handled.add(event.type()));
    }

    private List<String> handle(Session session, ConsumerDefinition definition) {
        handled.clear();
        try (EventConsumer consumer = session.server.millrace().consume(definition)) {
            consumer.awaitCaughtUp(PATIENCE);
        }
        return List.copyOf(handled);
    }
}

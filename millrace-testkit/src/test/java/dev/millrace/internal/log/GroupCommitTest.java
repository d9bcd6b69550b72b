package dev.millrace.internal.log;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.append.Committer;
import dev.millrace.log.Append;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Version;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private static final NewEvent EVENT = NewEvent.of("T", 1);
    private static final NewEvent LARGEST = NewEvent.of("T", Payload.binary(new byte[Limits.EVENT_BYTES]));
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final SpiedLog spied = new SpiedLog();
    private final EventLog log = spied.log;

    @AfterEach
    void close() {
        log.close();
    }

    @Test
    void aLoneAppendIsOneCallOnTheCallersThread() {
        List<Thread> writers = new ArrayList<>();
        spied.beforeWrite = () -> writers.add(Thread.currentThread());

        log.append("s", Expected.none(), EVENT.withId("a"));
        log.append("s", Expected.version(0), EVENT);

        assertThat(spied.calls).containsExactly("write", "write");
        assertThat(writers).containsOnly(Thread.currentThread());
    }

    @Test
    void appendsThatArriveDuringACommitShareTheNext() {
        var held = spied.holdACommit();
        List<CompletableFuture<Appended>> waiting = appendAsync(500, EVENT);
        held.complete(null);

        assertThat(waiting)
                .map(answer -> answer.join().version().value())
                .isEqualTo(LongStream.range(0, 500).boxed().toList());
        assertThat(spied.calls).containsExactly("write", "write");
    }

    @Test
    void namesCountTowardsAGroupInBytes() {
        // As one group, FoundationDB would need over 10 MB for these, though they have under 4 MiB of characters.
        String stream = "\u6c34".repeat(170);
        var held = spied.holdACommit();
        List<CompletableFuture<Appended>> waiting = LongStream.range(0, 4_096)
                .mapToObj(n -> log.appendAsync(stream, Expected.any(), EVENT.withId("\u8eca".repeat(120) + n)))
                .toList();
        held.complete(null);

        waiting.forEach(CompletableFuture::join);
        assertThat(spied.calls).containsExactly("write", "write", "write", "write");
    }

    @Test
    void aRefusedAppendLeavesNoTraceInItsGroup() {
        var held = spied.holdACommit();
        var first = log.appendAsync("s", Expected.none(), EVENT.withId("a"));
        var reused = log.appendAsync("s", Expected.any(), NewEvent.of("T", 2).withId("a"));
        var half = log.appendAllAsync(
                List.of(Append.of("s", Expected.any(), EVENT), Append.of("held", Expected.none(), EVENT)));
        var repeat = log.appendAsync("s", Expected.none(), EVENT.withId("a"));
        var last = log.appendAsync("s", Expected.version(0), EVENT);
        held.complete(null);

        assertFailsLater(Code.EVENT_ID_REUSED, reused);
        assertFailsLater(Code.VERSION_CONFLICT, half);
        assertThat(repeat.join())
                .isEqualTo(new Appended(Version.FIRST, first.join().position(), 0));
        assertThat(last.join().version()).isEqualTo(new Version(1));
        assertThat(spied.calls).containsExactly("write", "inspect", "write");
    }

    @Test
    void aJudgementThatAnotherProcessOvertakesIsMadeAgain() {
        try (EventLog rival = spied.memory.log()) {
            Queue<String> stolen = new ArrayDeque<>(List.of("a", "b"));
            spied.beforeWrite = () -> Optional.ofNullable(stolen.poll())
                    .ifPresent(id -> rival.append("s", Expected.any(), EVENT.withId(id)));

            Appended answer = log.append("s", Expected.any(), EVENT.withId("a"), EVENT.withId("b"), EVENT.withId("c"));

            assertThat(answer).isEqualTo(new Appended(new Version(2), log.head(), 1));
        }
    }

    @Test
    void aCallbackThatBlocksStallsNoOtherAppend() {
        var held = spied.holdACommit();
        var blocked = new CompletableFuture<Void>();
        var callback = log.appendAsync("s", Expected.any(), EVENT).thenRun(blocked::join);
        var sameGroup = log.appendAsync("s", Expected.any(), EVENT);
        held.complete(null);

        assertThat(sameGroup).succeedsWithin(PATIENCE);
        assertThat(log.append("s", Expected.any(), EVENT).version()).isEqualTo(new Version(2));
        blocked.complete(null);
        assertThat(callback).succeedsWithin(PATIENCE);
    }

    @Test
    void theQueueIsBoundedByCount() {
        assertOverloadedAfter(Committer.QUEUE_APPENDS, EVENT);
    }

    @Test
    void theQueueIsBoundedByBytes() {
        assertOverloadedAfter((int) (Committer.QUEUE_BYTES / Limits.EVENT_BYTES) - 1, LARGEST);
    }

    @Test
    void closingFinishesTheAppendsThatWereTaken() {
        var held = spied.holdACommit();
        List<CompletableFuture<Appended>> waiting = appendAsync(10, EVENT);
        var closing = CompletableFuture.runAsync(log::close);
        await().until(() -> log.appendAsync("late", Expected.any(), EVENT).isCompletedExceptionally());

        held.complete(null);
        closing.join();

        assertThat(waiting).allMatch(answer -> answer.isDone() && answer.join().appended() == 1);
    }

    @Test
    void anInterruptNeitherFailsAnAppendNorIsLost() {
        spied.beforeWrite =
                () -> assertThat(Thread.currentThread().isInterrupted()).isFalse();
        Thread.currentThread().interrupt();

        log.append("s", Expected.any(), EVENT);

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void appendsPastALimitNeverReachTheStore() {
        assertFails(Code.INVALID_INPUT, () -> log.append("s", Expected.any()));
        assertFails(Code.INVALID_INPUT, () -> log.appendAll(List.of()));
        assertFails(Code.INVALID_INPUT, () -> log.append("s", Expected.any(), EVENT.withId("a"), EVENT.withId("a")));
        assertFails(
                Code.TOO_LARGE,
                () -> log.append(
                        "s", Expected.any(), Collections.nCopies(1_001, EVENT).toArray()));
        assertFails(Code.TOO_LARGE, () -> log.append("s", Expected.any(), LARGEST, LARGEST, LARGEST, LARGEST, EVENT));
        assertFails(Code.TOO_LARGE, () -> LARGEST.withMetadata(Map.of("a", 1)));
        assertThat(spied.calls).isEmpty();

        assertThat(log.append("s", Expected.any(), LARGEST, LARGEST, LARGEST, LARGEST)
                        .appended())
                .isEqualTo(4);
    }

    @Test
    void appendsAndNewEventsAreMeasured() {
        log.append("s", Expected.any(), EVENT.withId("a"), EVENT);
        log.appendAsync("s", Expected.any(), EVENT.withId("a"), EVENT).join();

        assertThat(spied.meters.get("millrace.appends").timer().count()).isEqualTo(2);
        assertThat(spied.meters.get("millrace.events.appended").counter().count())
                .isEqualTo(3);
    }

    /** Also shows that an outage fails the whole queue at the cost of one time-out, and leaves room again. */
    private void assertOverloadedAfter(int appends, NewEvent event) {
        var held = spied.holdACommit();
        List<CompletableFuture<Appended>> waiting = appendAsync(appends, event);
        try {
            assertThat(waiting).noneMatch(CompletableFuture::isDone);
            assertFails(Code.OVERLOADED, () -> log.append("s", Expected.any(), event));
        } finally {
            held.complete(new MillraceException(Code.UNAVAILABLE, "down"));
        }

        assertFailsLater(Code.UNAVAILABLE, waiting.get(appends - 1));
        assertThat(spied.calls).containsExactly("write");
        assertThat(log.append("s", Expected.none(), event).appended()).isOne();
    }

    private List<CompletableFuture<Appended>> appendAsync(int appends, NewEvent event) {
        return Stream.generate(() -> log.appendAsync("s", Expected.any(), event))
                .limit(appends)
                .toList();
    }

    private static void assertFailsLater(Code code, CompletableFuture<?> answer) {
        assertThat(answer)
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .havingCause()
                .hasFieldOrPropertyWithValue("code", code);
    }
}

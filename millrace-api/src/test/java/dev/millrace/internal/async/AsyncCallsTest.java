package dev.millrace.internal.async;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AsyncCallsTest {
    private static final After PATIENT = After.HEAD.waitingUpTo(Duration.ofHours(1));

    private final AsyncCalls calls = new AsyncCalls(1, 2);
    private final CompletableFuture<Boolean> begun = new CompletableFuture<>();
    private final CompletableFuture<String> gate = new CompletableFuture<>();

    @AfterEach
    void close() {
        gate.complete("open");
        calls.close();
    }

    @Test
    void callsBeyondTheBoundAreRefusedAndACancelledOneNeverRuns() {
        var ran = new AtomicBoolean();
        CompletableFuture<String> first = calls.change(this::held);
        CompletableFuture<Boolean> second = calls.change(() -> ran.getAndSet(true));

        assertThat(codeOf(calls.change(() -> 3))).isEqualTo(Code.OVERLOADED);
        assertThat(calls.read(() -> 4).join()).isEqualTo(4);
        second.cancel(true);
        CompletableFuture<Integer> inItsPlace = calls.change(() -> 5);
        gate.complete("open");
        assertThat(first.join()).isEqualTo("open");
        assertThat(inItsPlace.join()).isEqualTo(5);
        assertThat(ran).isFalse();
    }

    @Test
    void cancellingStopsAReadWithoutAnInterrupt() {
        var wasInterrupted = new CompletableFuture<Boolean>();
        CompletableFuture<?> read = calls.read(() -> {
            try {
                return waitForEver();
            } finally {
                wasInterrupted.complete(Thread.currentThread().isInterrupted());
            }
        });
        begun.join();

        read.cancel(true);
        assertThat(wasInterrupted.join()).isFalse();
    }

    @Test
    void closingFailsWhatWaitsAndSeesAChangeThrough() {
        CompletableFuture<String> change = calls.change(this::held);
        begun.join();
        CompletableFuture<?> queued = calls.change(() -> 1);
        CompletableFuture<?> read = calls.read(this::waitForEver);

        CompletableFuture<Void> closing = CompletableFuture.runAsync(calls::close, work -> new Thread(work).start());
        assertThat(List.of(codeOf(queued), codeOf(read), codeOf(calls.read(() -> 2))))
                .containsOnly(Code.CLOSED);
        gate.complete("open");
        closing.join();
        assertThat(change.join()).isEqualTo("open");
    }

    @Test
    void aReadOfTheHeadIsTriedAgainForOneHead() {
        var head = new AtomicLong();
        var tries = new AtomicInteger();
        CompletableFuture<After> read =
                calls.readAfter(PATIENT, () -> new Position(head.incrementAndGet(), 0), asked -> {
                    if (tries.incrementAndGet() < 4) {
                        throw Code.NOT_CAUGHT_UP.failure("behind");
                    }
                    return asked;
                });

        assertThat(read.join()).isEqualTo(new After(new Position(1, 0), Duration.ZERO));
    }

    @Test
    void readsThatWaitTakeNoRoomFromOthersAndGiveTheirsUpWhenCancelled() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            var triedTwice = new CountDownLatch(2);
            CompletableFuture<?> behind = calls.readAfter(PATIENT, () -> Position.START, asked -> {
                triedTwice.countDown();
                throw Code.NOT_CAUGHT_UP.failure("behind");
            });
            triedTwice.await();

            assertThat(Stream.of(calls.read(() -> 1), calls.read(() -> 2)).toList())
                    .allMatch(read -> read.join() > 0);
            assertThat(behind.cancel(true)).isTrue();
        }
    }

    private String held() {
        begun.complete(true);
        return gate.join();
    }

    private boolean waitForEver() {
        begun.complete(true);
        return new Wait(Duration.ofHours(1), Backoff.ofMillis(3_600_000, 3_600_000)).pause();
    }

    private static Code codeOf(CompletableFuture<?> call) {
        return ((MillraceException) call.handle((answer, failure) -> failure).join()).code();
    }
}

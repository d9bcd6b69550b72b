package dev.millrace.internal.follower;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.task.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTurnsTest {
    private static final Duration NEVER = Duration.ofHours(1);

    private final List<CompletableFuture<Boolean>> running = new CopyOnWriteArrayList<>();

    @AfterEach
    void endAll() {
        running.forEach(batch -> batch.complete(true));
    }

    /** Starts batches one after another, each of which runs, or waits for a turn, until the test ends it. */
    private void start(BatchTurns turns, int batches) {
        for (int number = 0; number < batches; number++) {
            Thread thread = Daemons.named("batch")
                    .newThread(() -> turns.take(() -> {
                        var end = new CompletableFuture<Boolean>();
                        running.add(end);
                        return end.join();
                    }));
            thread.start();
            await().pollInterval(Duration.ofMillis(1))
                    .until(() -> Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING)
                            .contains(thread.getState()));
        }
    }

    @Test
    void beyondAFewEachBatchWaitsUntilATurnEnds() {
        start(new BatchTurns(2, NEVER, NEVER), BatchTurns.FEW + 3);
        await().until(() -> running.size() >= BatchTurns.FEW + 2);
        assertThat(running).hasSize(BatchTurns.FEW + 2);

        List.copyOf(running).forEach(batch -> batch.complete(true));
        await().until(() -> running.size() == BatchTurns.FEW + 3);
    }

    @ParameterizedTest
    @CsvSource({"PT0.001S, PT1H", "PT1H, PT0.001S"})
    void batchesThatHangHoldNoOtherUp(Duration lapse, Duration patience) {
        start(new BatchTurns(1, lapse, patience), BatchTurns.FEW + 3);

        await().untilAsserted(() -> assertThat(running).hasSize(BatchTurns.FEW + 3));
    }
}

package dev.millrace.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WaitTest {
    @Test
    void pausesDoubleUpToTheLongestHoweverManyThereHaveBeen() {
        Backoff backoff = Backoff.ofMillis(50, 300);

        assertThat(IntStream.of(0, 1, 2, 3, 37, 38, 64, Integer.MAX_VALUE)
                        .mapToObj(earlier -> backoff.after(earlier).toMillis()))
                .containsExactly(50L, 100L, 200L, 300L, 300L, 300L, 300L, 300L);
    }

    @Test
    void aSignalThatWasRaisedWhileTheCallerLookedIsNotMissed() {
        var signal = new Signal();
        var wait = new Wait(signal, Duration.ofDays(1), Backoff.ofMillis(Integer.MAX_VALUE, Integer.MAX_VALUE));

        signal.raise();

        assertThat(wait.pause()).isTrue();
        assertThat(wait.isOver()).isFalse();
    }

    @Test
    void aPauseEndsWithTheWait() {
        var wait = new Wait(Duration.ofMillis(1), Backoff.ofMillis(Integer.MAX_VALUE, Integer.MAX_VALUE));

        assertThat(wait.pause()).isFalse();
        assertThat(wait.isOver()).isTrue();
    }
}

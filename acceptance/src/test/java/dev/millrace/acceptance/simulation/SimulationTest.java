package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testsupport.Project;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 1, unit = TimeUnit.HOURS)
class SimulationTest {
    /** Replay one seed with {@code -Dmillrace.seed=N}. */
    @Test
    void noFaultChangesTheResult() {
        Long only = Long.getLong("millrace.seed");
        long[] seeds =
                only == null ? LongStream.range(0, Project.size(200, 1_000)).toArray() : new long[] {only};
        long answered = Arrays.stream(seeds).map(SimulationTest::storm).sum();
        System.out.printf(
                "Simulated seeds %d to %d; %d reads were answered and right%n",
                seeds[0], seeds[seeds.length - 1], answered);
        assertThat(answered)
                .as("reads answered during the faults")
                .isGreaterThanOrEqualTo(only == null ? 5L * seeds.length : 0);
    }

    @Test
    void noFaultBringsErasedDataBackOrLosesALaterEvent() {
        Long only = Long.getLong("millrace.seed");
        long[] seeds = only == null ? LongStream.range(0, Project.size(12, 150)).toArray() : new long[] {only};
        long answered = Arrays.stream(seeds)
                .map(seed -> naming(seed, () -> new ErasureStorm(seed).run()))
                .sum();
        System.out.printf(
                "Simulated erasure and retention with %d seeds; %d reads were answered and right%n",
                seeds.length, answered);
        assertThat(answered)
                .as("reads answered during the faults")
                .isGreaterThanOrEqualTo(only == null ? 5L * seeds.length : 0);
    }

    private static long storm(long seed) {
        return naming(seed, () -> new Storm(seed).run());
    }

    private static long naming(long seed, LongSupplier storm) {
        try {
            return storm.getAsLong();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
        }
    }
}

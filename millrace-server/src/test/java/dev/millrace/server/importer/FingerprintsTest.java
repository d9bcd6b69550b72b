package dev.millrace.server.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
    @Test
    void itAnswersAsAHashMapDoesWhileItGrows() {
        long seed = System.nanoTime();
        var random = new Random(seed);
        long[] hashes = LongStream.concat(LongStream.of(0, 1, -1, Long.MIN_VALUE), random.longs(50_000))
                .toArray();
        var compact = new Fingerprints();
        Map<Long, Long> plain = new HashMap<>();
        for (int i = 0; i < 200_000; i++) {
            long hash = hashes[random.nextInt(hashes.length)];
            long value = i < 50_000 ? 0 : random.nextInt();
            long before = Objects.requireNonNullElse(plain.put(hash, value), Fingerprints.ABSENT);
            assertThat(compact.put(hash, value)).as("seed %d", seed).isEqualTo(before);
        }
        for (long hash : hashes) {
            assertThat(compact.get(hash)).as("seed %d", seed).isEqualTo(plain.getOrDefault(hash, Fingerprints.ABSENT));
        }
    }
}

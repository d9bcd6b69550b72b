package dev.millrace.server.importer.spool;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
    @Test
    void itAnswersAsAHashMapDoesWhileItGrowsOutOfTheHeap() {
        long seed = System.nanoTime();
        var random = new Random(seed);
        long[] hashes = LongStream.concat(LongStream.of(0, 1, -1, Long.MIN_VALUE), random.longs(250_000))
                .toArray();
        var compact = new Fingerprints();
        Map<Long, Long> plain = new HashMap<>();
        for (int i = 0; i < 500_000; i++) {
            long hash = hashes[random.nextInt(hashes.length)];
            long value = i < 200_000 ? 0 : random.nextInt();
            long before = Objects.requireNonNullElse(plain.put(hash, value), Fingerprints.ABSENT);
            assertEquals(before, compact.put(hash, value), () -> "seed " + seed);
        }
        for (long hash : hashes) {
            assertEquals(plain.getOrDefault(hash, Fingerprints.ABSENT), compact.get(hash), () -> "seed " + seed);
        }
    }
}

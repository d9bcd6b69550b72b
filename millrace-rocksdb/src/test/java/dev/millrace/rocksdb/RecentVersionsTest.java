package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecentVersionsTest {
    @ParameterizedTest
    @ValueSource(ints = {1 << 14, 1 << 17, 1 << 24})
    void aVersionIsTheLastOneOrUnknown(int bytes) {
        var random = new Random(bytes);
        var recent = new RecentVersions(bytes);
        Map<String, Long> lasts = new HashMap<>();
        for (long step = 0; step < 200_000; step++) {
            int number = random.nextInt(1 + random.nextInt(20_000));
            String stream = "é".repeat(number % 100 == 0 ? 250 : 0) + number;
            long found = recent.get(stream.getBytes(UTF_8));
            if (found != RecentVersions.UNKNOWN) {
                assertThat(lasts.get(stream)).isEqualTo(found);
            }
            lasts.put(stream, step);
            recent.put(stream.getBytes(UTF_8), step);
            assertThat(recent.get(stream.getBytes(UTF_8))).isEqualTo(step);
        }
    }

    @Test
    void nearlyAllAreKeptWhileThereIsRoomAndNoneOnceCleared() {
        var recent = new RecentVersions(1 << 22);
        List<byte[]> streams = IntStream.range(0, 100_000)
                .mapToObj(number -> ("order-" + number).getBytes(UTF_8))
                .toList();
        streams.forEach(stream -> recent.put(stream, 7));

        assertThat(streams.stream().filter(stream -> recent.get(stream) == 7).count())
                .isGreaterThan(99_000);
        recent.clear();
        assertThat(streams).allMatch(stream -> recent.get(stream) == RecentVersions.UNKNOWN);
    }
}

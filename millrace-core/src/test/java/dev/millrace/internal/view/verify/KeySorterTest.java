package dev.millrace.internal.view.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeySorterTest {
    private record Added(String key, int rank, int number) {}

    /** The budgets hold all items, make a few runs, and make so many that runs are merged on the way. */
    @ParameterizedTest
    @ValueSource(longs = {1 << 20, 20_000, 300})
    void itemsComeByKeyThenRankThenAsTheyWereAdded(long memoryBytes) {
        var random = new Random(16);
        List<Added> added = IntStream.range(0, 1_000)
                .mapToObj(number -> new Added("k\0\ud83d" + random.nextInt(40), random.nextInt(3), number))
                .toList();
        var sorted = new ArrayList<Added>();

        try (var sorter = new KeySorter(memoryBytes)) {
            added.forEach(item -> sorter.add(
                    item.key,
                    item.rank,
                    ByteBuffer.allocate(Integer.BYTES).putInt(item.number).array()));
            sorter.drain((key, rank, value) ->
                    sorted.add(new Added(key, rank, ByteBuffer.wrap(value).getInt())));
        }

        assertThat(sorted)
                .isEqualTo(added.stream()
                        .sorted(Comparator.comparing(Added::key).thenComparing(Added::rank))
                        .toList());
    }
}

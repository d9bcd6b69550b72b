package dev.millrace.acceptance.collection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.document.StoredEntry;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.testsupport.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writers, feeds, loads, purges and lost partitions come between each other's calls at random. */
class RandomSchedulesTest {
    private static final int KEYS = 4;

    private final Rig rig = new Rig();
    private final List<DocumentCollection<Item>> members = new ArrayList<>();
    private Random random;
    private int depth;

    static LongStream seeds() {
        return LongStream.range(0, Project.size(12, 500));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aLoadedPartitionHasEveryAcknowledgedWriteAndInTheEndEveryWrite(long seed) {
        random = new Random(seed);
        members.addAll(List.of(rig.join(Item.ITEMS), rig.join(Item.ITEMS)));
        rig.settle();
        rig.beforeCall = call -> {
            if (depth > 0 && depth < 3 && random.nextInt(6) == 0) {
                IntStream.range(0, random.nextInt(5)).forEach(each -> act());
            }
        };

        for (int action = 0; action < 150; action++) {
            act();
            IntStream.range(0, KEYS).forEach(key -> assertGridIsCurrentIfLoaded("own" + key, seed));
        }

        rig.isSplit = false;
        rig.settle();
        assertThat(Item.inGrid(members.get(0))).as("seed %d", seed).isEqualTo(Item.inStore(members.get(0)));
    }

    private void act() {
        depth++;
        DocumentCollection<Item> member = members.get(random.nextInt(members.size()));
        String own = "own" + random.nextInt(KEYS);
        String foreign = "foreign" + random.nextInt(KEYS);
        switch (random.nextInt(24)) {
            case 0, 1 -> member.put(own, Item.of(random.nextInt(1_000)));
            case 2 -> member.delete(own);
            case 3 -> member.getFresh(random.nextBoolean() ? own : foreign);
            case 4 -> rig.writeElsewhere(foreign, Item.of(random.nextInt(1_000)));
            case 5 -> rig.store.delete(foreign);
            case 6 -> rig.now = rig.now.plusSeconds(random.nextInt(400) - 150);
            case 7 -> rig.grid.lose(PartitionSet.of(Partitions.of(random.nextBoolean() ? own : foreign)));
            case 8 -> rig.isSplit = random.nextInt(4) == 0;
            default -> rig.tasks.get(random.nextInt(rig.tasks.size())).step();
        }
        depth--;
    }

    private void assertGridIsCurrentIfLoaded(String key, long seed) {
        rig.map()
                .get(key, Position.START)
                .ifPresent(
                        lookup -> assertThat(Optional.ofNullable(lookup.entry()).map(GridEntry::tag))
                                .as("%s with seed %d", key, seed)
                                .isEqualTo(rig.store.get(key).map(StoredEntry::tag)));
    }
}

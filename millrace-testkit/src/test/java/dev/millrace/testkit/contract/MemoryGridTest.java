package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.spi.grid.Grid;
import dev.millrace.testsupport.MemoryGrid;
import org.junit.jupiter.api.Test;

class MemoryGridTest extends GridContract {
    private final MemoryGrid grid = new MemoryGrid();

    @Override
    protected Grid grid() {
        return grid;
    }

    @Test
    void aLostPartitionHasNeitherMarkNorEntries() {
        GridFixture map = GridFixture.fresh(grid).load(GridFixture.numbered(10));
        int lost = Partitions.of("k0");

        grid.lose(PartitionSet.of(lost));

        assertThat(map.map().marks(PartitionSet.ALL))
                .hasSize(Partitions.COUNT - 1)
                .doesNotContainKey(lost);
        assertThat(map.map().entries(lost)).isEmpty();
        assertThat(map.tryKeys("size >= 0")).isEmpty();
    }
}

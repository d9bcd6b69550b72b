package dev.millrace.internal.follower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.log.Position;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final Progress NONE = new Progress("log", List.of());

    @Test
    void aMemberThatSleptMovesNoCheckpointBack() {
        Progress progress = NONE.raise(PartitionSet.of(1, 2), at(9)).raise(PartitionSet.of(2, 3), at(5));

        assertThat(progress.of(2)).isEqualTo(at(9).position());
        assertThat(progress.of(3)).isEqualTo(at(5).position());
        assertThat(progress.lowest(PartitionSet.of(1, 2))).isEqualTo(at(9));
        assertThat(progress.lowest(PartitionSet.of(2, 3))).isEqualTo(at(5));
    }

    @Test
    void nothingIsDoneOverallUntilEveryPartitionHasBegun() {
        Progress most = NONE.raise(PartitionSet.ALL.minus(PartitionSet.of(7)), at(9));

        assertThat(most.overall()).isEmpty();
        assertThat(most.lowest(PartitionSet.ALL)).isEqualTo(Checkpoint.START);
        assertThat(most.raise(PartitionSet.ALL, at(9)).overall()).contains(at(9).position());
        assertThat(most.raise(PartitionSet.ALL, at(9)).spans()).hasSize(1);
    }

    private static Checkpoint at(long position) {
        return new Checkpoint(new Position(position, 0), "event-" + position);
    }
}

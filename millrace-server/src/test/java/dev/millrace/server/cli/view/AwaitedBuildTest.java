package dev.millrace.server.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.view.ViewStatus;
import dev.millrace.view.ViewStatus.Build;
import dev.millrace.view.ViewStatus.Previous;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AwaitedBuildTest {
    @Test
    void aRollbackHasSucceededEvenIfItsOldIndexHasBeenReplacedSince() {
        var rollback = new AwaitedBuild(status(3, 2, build(1, 1, ViewStatus.Kind.ROLLBACK), new Previous(1, 1)));

        assertThat(rollback.isLiveIn(rollback.started())).isFalse();
        assertThat(rollback.isLiveIn(status(1, 1, null, new Previous(3, 2)))).isTrue();
        assertThat(rollback.isLiveIn(status(4, 1, null, new Previous(3, 2)))).isTrue();
    }

    @Test
    void aCancelledBuildHasNotSucceededThoughAnotherGenerationIsLive() {
        var rebuild = new AwaitedBuild(status(2, 1, build(3, 1, ViewStatus.Kind.REBUILD), new Previous(1, 1)));

        assertThat(rebuild.isLiveIn(status(4, 1, null, new Previous(1, 1)))).isFalse();
        assertThat(rebuild.isLiveIn(status(4, 2, null, new Previous(2, 1)))).isFalse();
    }

    private static Build build(int generation, int version, ViewStatus.Kind kind) {
        return new Build(generation, version, kind, 0, 0, false, 0, null, null);
    }

    private static ViewStatus status(int generation, int version, Build building, Previous previous) {
        var lag = new ViewStatus.Lag(0L, 0L, null, null);
        return new ViewStatus(
                "orders",
                version,
                generation,
                0,
                0,
                lag,
                Set.of(),
                Map.of(),
                building,
                previous,
                List.of(),
                List.of(),
                true,
                true,
                true,
                false,
                null);
    }
}

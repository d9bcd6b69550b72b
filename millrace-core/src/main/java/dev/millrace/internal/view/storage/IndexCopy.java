package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.log.Position;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Verification;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A generation's search index, opened with the fields of one version of the view. */
public record IndexCopy(
        int version, SearchIndex index, Checkpoints checkpoints, CopyHistory history, IndexVisibility visibility)
        implements ViewCopy {

    @Override
    public Verification.Copy kind() {
        return Verification.Copy.INDEX;
    }

    @Override
    public CopyProgress progress() {
        return CopyProgress.of(checkpoints.read());
    }

    @Override
    public Optional<IntFunction<Position>> scan(PartitionSet partitions, Consumer<Held> receiver) {
        Progress before = checkpoints.read();
        index.refresh();
        index.scan(partitions, indexed -> receiver.accept(held(indexed)));
        return Optional.of(before::of);
    }

    @Override
    public boolean takes(String key) {
        return !Projection.isUnrouted(key);
    }

    @Override
    public boolean repair(String key, @Nullable Held seen, @Nullable Document correct) {
        return index.repair(key, seen == null ? null : seen.revision(), correct);
    }

    private static Held held(SearchIndex.IndexedDocument indexed) {
        Form form = indexed.tampered() ? Form.TAMPERED : indexed.rejected() ? Form.REJECTED : Form.HIT;
        return new Held(
                indexed.key(), indexed.revision(), !indexed.body().isNull(), form, JsonDigest.of(indexed.body()));
    }
}

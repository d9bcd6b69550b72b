package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import dev.millrace.view.Verification;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A generation's table in the document store, from which its other copies are filled. */
public record DocumentsCopy(GenerationTable table, Checkpoints checkpoints, CopyHistory history) implements ViewCopy {

    @Override
    public Verification.Copy kind() {
        return Verification.Copy.DOCUMENTS;
    }

    @Override
    public CopyProgress progress() {
        return CopyProgress.of(checkpoints.read());
    }

    @Override
    public Optional<IntFunction<Position>> scan(PartitionSet partitions, Consumer<Held> receiver) {
        Progress before = checkpoints.readChecked();
        table.pages(partitions)
                .flatMap(List::stream)
                .forEach(document -> receiver.accept(Held.of(document, Form.DOCUMENT)));
        return Optional.of(before::of);
    }

    @Override
    public boolean repair(String key, @Nullable Held seen, @Nullable Document correct) {
        table.replace(key, seen == null ? null : seen.revision(), correct);
        PartitionSet repaired = PartitionSet.of(Partitions.of(key));
        checkpoints.recount(saved -> saved.counts().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().doubting(repaired))));
        return true;
    }
}

package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.view.Revision;
import dev.millrace.view.Verification;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A generation's table in the document store, from which its other copies are filled. */
public record DocumentsCopy(GenerationTable table, Checkpoints checkpoints, CopyHistory history) implements ViewCopy {
    private record HeldDocument(Document document) implements Held {
        @Override
        public String key() {
            return document.key();
        }

        @Override
        public Revision revision() {
            return document.revision();
        }

        @Override
        public int size() {
            return document.size();
        }

        @Override
        public boolean isServed() {
            return document.state() == Document.State.PRESENT;
        }

        @Override
        public boolean agreesWith(Document expected) {
            return GridCopy.agree(GridEntry.of(document), expected)
                    && document.memo().sameValue(expected.memo());
        }
    }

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
        List<Document> page = table.scan(partitions, null, WriteChunks.DOCUMENTS, WriteChunks.BYTES);
        while (!page.isEmpty()) {
            page.forEach(document -> receiver.accept(new HeldDocument(document)));
            page = table.scan(partitions, page.get(page.size() - 1).key(), WriteChunks.DOCUMENTS, WriteChunks.BYTES);
        }
        return Optional.of(before::of);
    }

    @Override
    public boolean repair(String key, @Nullable Held seen, @Nullable Document correct) {
        table.replace(key, seen == null ? null : seen.revision(), correct);
        return true;
    }
}

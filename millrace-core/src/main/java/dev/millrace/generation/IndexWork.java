package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.follower.Checkpoint;
import dev.millrace.follower.Checkpoints;
import dev.millrace.follower.Progress;
import dev.millrace.follower.Work;
import dev.millrace.index.SearchIndex;
import dev.millrace.log.Batch;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.task.Lazy;
import dev.millrace.view.Projection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a generation's search index in step with its documents. A partition is first filled by a scan of the documents;
 * from then on the log only says which keys to copy again.
 */
final class IndexWork implements Work {
    private static final int HELD_KEYS = 100_000;

    private final Copies copies;
    private final Generation generation;
    private final Projection projection;
    private final Checkpoints folded;
    private final Checkpoints indexed;
    private final Lazy<DocumentTable> table;
    private final Lazy<SearchIndex> index;
    private @Nullable Scan scan;

    /** A fill under way, whose documents reflect at least every event up to its checkpoint. */
    private record Scan(
            PartitionSet partitions,
            Checkpoint checkpoint,
            @Nullable String afterKey) {}

    IndexWork(Copies copies, Generation generation, Projection projection) {
        this.copies = copies;
        this.generation = generation;
        this.projection = projection;
        this.folded = copies.documentCheckpoints(generation);
        this.indexed = copies.indexCheckpoints(generation);
        this.table = new Lazy<>(() -> copies.table(generation));
        this.index = new Lazy<>(() -> copies.index(generation));
    }

    @Override
    public Filter filter() {
        return projection.filter();
    }

    @Override
    public Standing resume(PartitionSet owned, int allowance) {
        Progress progress = indexed.readChecked();
        Progress documents = folded.read();
        PartitionSet unfilled = owned.minus(progress.begun());
        if (unfilled.isEmpty()) {
            return new Standing.At(progress.lowest(owned).position());
        }
        Checkpoint available = documents.lowest(unfilled);
        // Waiting for the floor lets a rebuild index each document once, rather than once for each batch that changes
        // it.
        if (allowance == 0 || generation.floor().isAfter(available.position())) {
            return new Standing.Waiting();
        }
        boolean goesOn = scan != null && scan.partitions.equals(unfilled);
        return new Standing.Preparing(
                fill(goesOn ? requireNonNull(scan) : new Scan(unfilled, available, null), allowance));
    }

    @Override
    public Position ceiling(PartitionSet owned) {
        return folded.cached().lowest(owned).position();
    }

    @Override
    public Batch begin(PartitionSet owned) {
        return new IndexBatch(owned);
    }

    private int fill(Scan current, int allowance) {
        List<Document> page = table.get()
                .scan(current.partitions, current.afterKey, Math.min(allowance, Chunks.DOCUMENTS), Chunks.BYTES);
        write(page);
        String lastKey = page.isEmpty() ? null : page.get(page.size() - 1).key();
        int reached = lastKey == null ? Partitions.COUNT : Partitions.of(lastKey);
        PartitionSet finished = current.partitions.filter(partition -> partition < reached);
        publish(finished, current.checkpoint);
        scan = new Scan(current.partitions.minus(finished), current.checkpoint, lastKey);
        return page.size();
    }

    private void write(List<Document> documents) {
        List<Document> keyed = keyed(documents);
        if (!keyed.isEmpty()) {
            index.get().write(keyed);
        }
    }

    private static List<Document> keyed(List<Document> documents) {
        return documents.stream()
                .filter(each -> !Projection.isUnrouted(each.key()))
                .toList();
    }

    private void publish(PartitionSet partitions, Checkpoint checkpoint) {
        indexed.raise(partitions, checkpoint);
        copies.progress().raise();
    }

    private final class IndexBatch implements Batch {
        private final PartitionSet owned;
        private final Set<String> keys = new HashSet<>();
        private final List<Document> chunk = new ArrayList<>();
        private long chunkBytes;

        IndexBatch(PartitionSet owned) {
            this.owned = owned;
        }

        @Override
        public int take(List<Event> events) {
            for (Event event : events) {
                for (String key : projection.keysOf(event)) {
                    if (owned.contains(Partitions.of(key))) {
                        keys.add(key);
                    }
                }
                if (keys.size() >= HELD_KEYS) {
                    loadKeys();
                    writeChunk();
                }
            }
            return events.size();
        }

        @Override
        public boolean commit(Position from, Checkpoint to) {
            loadKeys();
            Visibility visibility = copies.visibility(generation);
            Position reached = indexed.cached().raise(owned, to).overall().orElse(null);
            if (reached != null && visibility.isAwaited(reached)) {
                // That spares the reader a request. It still waits for the checkpoint, so that a status agrees with it.
                index.get().writeAndRefresh(keyed(chunk));
                indexed.raise(owned, to);
                visibility.refreshedAt(reached);
                copies.progress().raise();
            } else {
                writeChunk();
                publish(owned, to);
            }
            return true;
        }

        private void loadKeys() {
            if (!keys.isEmpty()) {
                table.get().get(keys, this::hold);
                keys.clear();
            }
        }

        private void hold(Document document) {
            chunk.add(document);
            chunkBytes += document.size();
            if (chunk.size() >= Chunks.DOCUMENTS || chunkBytes >= Chunks.BYTES) {
                writeChunk();
            }
        }

        private void writeChunk() {
            write(chunk);
            chunk.clear();
            chunkBytes = 0;
        }
    }
}

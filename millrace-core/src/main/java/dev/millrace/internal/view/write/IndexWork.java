package dev.millrace.internal.view.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.FollowerWork;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.CopyHistory;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.IndexVisibility;
import dev.millrace.internal.view.storage.WriteChunks;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Verification;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a generation's search index in step with its documents. A partition is first filled by a scan of the documents;
 * from then on the log only says which keys to copy again.
 */
final class IndexWork implements FollowerWork {
    private static final int HELD_KEYS = 100_000;

    private final GenerationStorage storage;
    private final LogReader log;
    private final Signal progress;
    private final CopyChecks checks;
    private final TableFold fold;
    private @Nullable Fill scan;

    /** A fill under way, whose documents reflect at least every event up to its checkpoint. */
    private record Fill(
            PartitionSet partitions,
            Checkpoint checkpoint,
            @Nullable String afterKey,
            CopyHistory.Visit history) {}

    IndexWork(GenerationStorage storage, LogReader log, Signal progress, CopyChecks checks, Projection projection) {
        this.checks = checks;
        this.storage = storage;
        this.log = log;
        this.progress = progress;
        this.fold = storage.foldOf(projection);
    }

    @Override
    public Filter filter() {
        return fold.projection().filter();
    }

    @Override
    public Position horizon() {
        return fold.horizon();
    }

    @Override
    public boolean canGoOnAfter(Position position) {
        return fold.canGoOnAfter(position);
    }

    @Override
    public ResumePoint resume(PartitionSet owned, int allowance) {
        Floors floors = fold.floors();
        if (!isSound()) {
            return new ResumePoint.Waiting();
        }
        Progress done = indexed().cached();
        Progress documents = folded().cached();
        PartitionSet unfilled = owned.minus(done.begun());
        if (unfilled.isEmpty()) {
            Position from = done.lowest(owned).position();
            return checks.standsAt(storage.generation(), Verification.Copy.INDEX, fold.standingAt(from, floors))
                    ? new ResumePoint.Ready(from)
                    : new ResumePoint.Waiting();
        }
        Checkpoint available = documents.lowest(unfilled);
        // Waiting for the floor lets a rebuild index each document once, rather than once for each batch that changes
        // it.
        if (allowance == 0 || storage.generation().floor().isAfter(available.position())) {
            return new ResumePoint.Waiting();
        }
        boolean goesOn = scan != null && scan.partitions.equals(unfilled);
        Fill current = goesOn
                ? requireNonNull(scan)
                : new Fill(unfilled, available, null, storage.index().history().visit(unfilled, Position.START));
        return new ResumePoint.Preparing(fill(current, allowance));
    }

    @Override
    public Position ceiling(PartitionSet owned) {
        return storage.documents().history().reached(owned);
    }

    @Override
    public WorkBatch begin(PartitionSet owned, Position from) {
        return new IndexBatch(owned, from);
    }

    /** Looked up each time: a sweep lets go of a generation, and a restored catalog may bring it back. */
    private Checkpoints folded() {
        return storage.documents().checkpoints();
    }

    private Checkpoints indexed() {
        return storage.index().checkpoints();
    }

    private DocumentTable table() {
        return storage.documents().table();
    }

    private boolean isSound() {
        return checks.areDocumentsSound(storage) && checks.isIndexSound(storage);
    }

    private int fill(Fill current, int allowance) {
        scan = null;
        List<Document> page = table().scan(
                        current.partitions,
                        current.afterKey,
                        Math.min(allowance, WriteChunks.DOCUMENTS),
                        WriteChunks.bytes());
        String lastKey = page.isEmpty() ? null : page.get(page.size() - 1).key();
        int reached = lastKey == null ? Partitions.COUNT : Partitions.of(lastKey);
        PartitionSet finished = current.partitions.filter(partition -> partition < reached);
        if (copy(page, current.partitions, current.checkpoint.position(), current.history, false)
                && indexed().raise(finished, Position.START, current.checkpoint, current.history.writes())) {
            scan = new Fill(current.partitions.minus(finished), current.checkpoint, lastKey, current.history);
            progress.raise();
        }
        return page.size();
    }

    /**
     * Writes documents that have just been read.
     *
     * @param read how far the partitions' documents are taken to have been folded
     * @return false if they were not, or the index is no longer what the work began on
     */
    private boolean copy(
            List<Document> documents,
            PartitionSet partitions,
            Position read,
            CopyHistory.Visit history,
            boolean refresh) {
        Checkpoint newest =
                storage.documents().history().visit(partitions, read).confirm().orElse(null);
        if (newest == null) {
            return false;
        }
        List<Document> keyed = documents.stream()
                .filter(each -> !Projection.isUnrouted(each.key()))
                .toList();
        SearchIndex index = storage.index().index();
        if (index.canWriteWithHistory(keyed)) {
            // A write that is delayed across a failover stores its documents even if its record is refused.
            return (!log.mayGoBack() || history.note(newest))
                    && history.note(newest, (tag, record) -> index.writeWithHistory(keyed, tag, record, refresh));
        }
        if (!history.note(newest)) {
            return false;
        }
        if (refresh) {
            index.writeAndRefresh(keyed);
        } else if (!keyed.isEmpty()) {
            index.write(keyed);
        }
        return history.note(newest);
    }

    private final class IndexBatch implements WorkBatch {
        private final PartitionSet owned;
        private final Position from;
        private final CopyHistory.Visit history;
        private final Set<String> keys = new HashSet<>();
        private final List<Document> chunk = new ArrayList<>();
        private long chunkBytes;

        /** The last event that named a key, if one has. */
        private @Nullable Position named;

        private boolean isVoid;

        IndexBatch(PartitionSet owned, Position from) {
            this.owned = owned;
            this.from = from;
            this.history = storage.index().history().visit(owned, from);
        }

        @Override
        public int take(List<Event> events) {
            for (Event event : events) {
                for (String key : keysOf(event)) {
                    if (owned.contains(Partitions.of(key))) {
                        keys.add(key);
                        named = event.position();
                    }
                }
                if (keys.size() >= HELD_KEYS) {
                    loadKeys();
                    writeChunk(false);
                }
            }
            return events.size();
        }

        @Override
        public boolean commit(Checkpoint to) {
            loadKeys();
            IndexVisibility visibility = storage.index().visibility();
            // The refresh spares a waiting reader a request.
            Optional<Runnable> refresh = named != null && visibility.isAwaited(to.position())
                    ? indexed()
                            .cached()
                            .raise(owned, to)
                            .overall()
                            .filter(visibility::isAwaited)
                            .map(visibility::beginRefresh)
                    : Optional.empty();
            writeChunk(refresh.isPresent());
            if (isVoid) {
                return false;
            }
            // The documents are durable and visible, so the reader searches while the checkpoint is saved.
            refresh.ifPresent(done -> {
                done.run();
                progress.raise();
            });
            boolean isSaved = indexed().raise(owned, from, to, history.writes());
            progress.raise();
            return isSaved;
        }

        private Collection<String> keysOf(Event event) {
            try {
                return isVoid ? List.of() : fold.keysOf(event);
            } catch (TableFold.Purged e) {
                isVoid = true;
                checks.replaceOvertaken(storage.generation(), Verification.Copy.DOCUMENTS);
                return List.of();
            }
        }

        private void loadKeys() {
            if (!keys.isEmpty()) {
                table().get(keys, this::hold);
                keys.clear();
            }
        }

        private void hold(Document document) {
            chunk.add(document);
            chunkBytes += document.size();
            if (chunk.size() >= WriteChunks.DOCUMENTS || chunkBytes >= WriteChunks.bytes()) {
                writeChunk(false);
            }
        }

        private void writeChunk(boolean refresh) {
            isVoid = isVoid || (named != null && !copy(chunk, owned, named, history, refresh));
            chunk.clear();
            chunkBytes = 0;
        }
    }
}

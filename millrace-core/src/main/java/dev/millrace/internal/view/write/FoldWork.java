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
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.storage.CopyHistory;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.WriteChunks;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Folds events into a generation's documents, and keeps its grid in step: first the store, then the grid. */
final class FoldWork implements FollowerWork {
    /** A batch writes out what it holds at either bound. Documents may safely run ahead of the checkpoint. */
    private static final long PENDING_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32);

    private static final int ROUTED_EVENTS = 100_000;

    private final GenerationStorage storage;
    private final Signal progress;
    private final Projection projection;
    private final boolean mirrors;
    private final Runnable onCommit;
    private final GridLoader loader;
    private Map<Integer, Long> tokens = Map.of();

    /**
     * Creates the work.
     *
     * @param mirrors whether the live generation folds these same documents, so that only the grid is this work's
     */
    FoldWork(
            GenerationStorage storage,
            Signal progress,
            GridLoader loader,
            Projection projection,
            boolean mirrors,
            Runnable onCommit) {
        this.storage = storage;
        this.progress = progress;
        this.projection = projection;
        this.mirrors = mirrors;
        this.onCommit = onCommit;
        this.loader = loader;
    }

    @Override
    public Filter filter() {
        return projection.filter();
    }

    @Override
    public ResumePoint resume(PartitionSet owned, int allowance) {
        Optional<Map<Integer, Mark>> marks = loader.marksOnceLoaded(owned);
        if (marks.isEmpty()) {
            return new ResumePoint.Preparing(0);
        }
        tokens = Mark.tokensOf(marks.get());
        // A checkpoint says nothing of this grid, which may have been apart from the member that saved it.
        Position stored = checkpoints().cached().lowest(owned).position();
        return new ResumePoint.Ready(
                marks.get().values().stream().map(Mark::watermark).reduce(stored, Position::min));
    }

    @Override
    public Position ceiling(PartitionSet owned) {
        return mirrors ? checkpoints().cached().lowest(owned).position() : Position.END;
    }

    @Override
    public WorkBatch begin(PartitionSet owned, Position from) {
        return new FoldBatch(owned, from);
    }

    /** Looked up each time: a sweep lets go of a generation, and a restored catalog may bring it back. */
    private Checkpoints checkpoints() {
        return storage.documents().checkpoints();
    }

    private DocumentTable table() {
        return storage.documents().table();
    }

    private record Pending(Document document, boolean changed) {}

    private final class FoldBatch implements WorkBatch {
        private final PartitionSet owned;
        private final Position from;
        private final CopyHistory.Visit history;
        private final Map<String, Pending> pending = new HashMap<>();
        private long pendingBytes;
        private PartitionSet refused = PartitionSet.NONE;

        private Checkpoint newest = Checkpoint.START;

        /** Whether the documents have turned out not to be those that the batch began on. */
        private boolean isVoid;

        FoldBatch(PartitionSet owned, Position from) {
            this.owned = owned;
            this.from = from;
            this.history = storage.documents().history().visit(owned, from);
        }

        @Override
        public int take(List<Event> events) {
            Map<String, List<Event>> routed = new HashMap<>();
            int taken = 0;
            for (int count = 0; taken < events.size() && count < ROUTED_EVENTS; taken++) {
                Event event = events.get(taken);
                for (String key : projection.keysOf(event)) {
                    if (owned.contains(Partitions.of(key))) {
                        routed.computeIfAbsent(key, first -> new ArrayList<>(2)).add(event);
                        count++;
                    }
                }
            }
            newest = Checkpoint.of(events.get(taken - 1));
            fold(routed);
            return taken;
        }

        @Override
        public boolean commit(Checkpoint to) {
            writeOut();
            if (isVoid) {
                return false;
            }
            Map<Integer, Mark> marks = storage.grid()
                    .map()
                    .change(
                            owned.minus(refused),
                            partition ->
                                    new MarkChange.Advance(requireNonNull(tokens.get(partition)), from, to.position()));
            progress.raise();
            boolean isSaved = (history.writes() == 0 || history.note(newest))
                    && checkpoints().raise(owned, from, to, history.writes());
            onCommit.run();
            return isSaved && owned.stream().allMatch(partition -> Mark.covers(marks.get(partition), to.position()));
        }

        private void fold(Map<String, List<Event>> routed) {
            Map<String, List<Event>> unread = new HashMap<>();
            routed.forEach((key, events) -> {
                Pending known = pending.get(key);
                if (known == null) {
                    unread.put(key, events);
                } else {
                    fold(known, events);
                }
            });
            if (!unread.isEmpty()) {
                table().get(
                                List.copyOf(unread.keySet()),
                                stored ->
                                        fold(new Pending(stored, false), requireNonNull(unread.remove(stored.key()))));
                unread.forEach((key, events) -> fold(new Pending(Document.unborn(key), false), events));
            }
        }

        private void fold(Pending before, List<Event> events) {
            Document after = projection.fold(before.document, events);
            boolean changed = before.changed || after.revision().supersedes(before.document.revision());
            Pending replaced = pending.put(after.key(), new Pending(after, changed));
            pendingBytes += after.size() + (replaced == null ? WriteChunks.OVERHEAD_BYTES : -replaced.document.size());
            if (pendingBytes >= PENDING_BYTES) {
                writeOut();
            }
        }

        private void writeOut() {
            if (pending.isEmpty()) {
                return;
            }
            List<Document> all =
                    pending.values().stream().map(Pending::document).toList();
            storage.grid().announce(tokens, all);
            isVoid = isVoid || !history.note(newest);
            if (!isVoid) {
                write(all);
            }
            pending.clear();
            pendingBytes = 0;
        }

        private void write(List<Document> all) {
            List<Document> changed = pending.values().stream()
                    .filter(Pending::changed)
                    .map(Pending::document)
                    .toList();
            WriteChunks.of(changed).forEach(table()::put);
            // The unchanged ones too: whoever stored them may have died before it told this grid.
            for (List<Document> chunk : WriteChunks.of(all)) {
                refused = refused.plus(storage.grid().write(tokens, chunk));
            }
        }
    }
}

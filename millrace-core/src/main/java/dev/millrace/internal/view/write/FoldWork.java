package dev.millrace.internal.view.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.follower.BatchMemory;
import dev.millrace.internal.follower.BatchTurns;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.FollowerWork;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.CopyHistory;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.WriteChunks;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.view.Revision;
import dev.millrace.view.Verification;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Folds events into a generation's documents, and keeps the loaded partitions of its grid in step: first the store, then the grid. */
final class FoldWork implements FollowerWork {
    /** A batch that holds this much writes it out, and ends. Documents may safely run ahead of the checkpoint. */
    private static final int PENDING_BYTES = 128 << 20;

    private static final int ROUTED_EVENTS = 100_000;

    private final GenerationStorage storage;
    private final Signal progress;
    private final CopyChecks checks;
    private final BatchTurns turns;
    private final TableFold fold;
    private final boolean mirrors;
    private final Runnable onCommit;
    private final PartitionLoader loader;
    private Map<Integer, Long> tokens = Map.of();

    /**
     * Creates the work.
     *
     * @param mirrors whether the live generation folds these same documents, so that only the grid is this work's
     */
    FoldWork(
            GenerationStorage storage,
            Signal progress,
            PartitionLoader loader,
            CopyChecks checks,
            BatchTurns turns,
            Projection projection,
            boolean mirrors,
            Runnable onCommit) {
        this.storage = storage;
        this.progress = progress;
        this.checks = checks;
        this.turns = turns;
        this.fold = storage.foldOf(projection);
        this.mirrors = mirrors;
        this.onCommit = onCommit;
        this.loader = loader;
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
        PartitionLoader.Loaded loaded = loader.advance(owned).orElse(null);
        if (loaded == null) {
            return new ResumePoint.Waiting();
        }
        tokens = Mark.tokensOf(loaded.marks());
        // A checkpoint says nothing of this grid, which may have been apart from the member that saved it.
        Position stored = checkpoints().cached().lowest(owned).position();
        Position from = loaded.marks().values().stream().map(Mark::watermark).reduce(stored, Position::min);
        return checks.standsAt(storage.generation(), Verification.Copy.DOCUMENTS, fold.standingAt(stored, floors))
                        && checks.standsAt(storage.generation(), Verification.Copy.GRID, fold.standingAt(from, floors))
                ? new ResumePoint.Ready(from, loaded.hasMore())
                : new ResumePoint.Waiting();
    }

    @Override
    public Position ceiling(PartitionSet owned) {
        return mirrors ? checkpoints().cached().lowest(owned).position() : Position.END;
    }

    @Override
    public <T> T inTurn(Supplier<T> batch) {
        return turns.take(batch);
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

    private record Pending(Document document, boolean changed) {
        long bytes() {
            return (long) document.size() + WriteChunks.OVERHEAD_BYTES;
        }
    }

    private final class FoldBatch implements WorkBatch {
        private final PartitionSet owned;
        private final Position from;
        private final CopyHistory.Visit history;
        private final Map<String, Pending> pending = new HashMap<>();
        private final PartitionSet inGrid = PartitionSet.of(tokens.keySet());
        private final CountChanges changes;
        private long pendingBytes;
        private boolean hasWritten;
        private PartitionSet refused = PartitionSet.NONE;

        private Checkpoint newest = Checkpoint.START;

        /** Whether the documents have turned out not to be those that the batch began on. */
        private boolean isVoid;

        FoldBatch(PartitionSet owned, Position from) {
            this.owned = owned;
            this.from = from;
            this.changes =
                    new CountChanges(loader.schemas(), owned, checkpoints().cached());
            this.history = storage.documents().history().visit(owned, from);
        }

        @Override
        public int take(List<Event> events) {
            try {
                return route(events);
            } catch (TableFold.Purged e) {
                isVoid = true;
                checks.replaceOvertaken(storage.generation(), Verification.Copy.DOCUMENTS);
                return events.size();
            }
        }

        private int route(List<Event> events) {
            Map<String, List<Event>> routed = new HashMap<>();
            int taken = 0;
            for (int count = 0; taken < events.size() && count < ROUTED_EVENTS; taken++) {
                Event event = events.get(taken);
                for (String key : fold.keysOf(event)) {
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
            // Beside other members, the record would change before the indexer could go by it.
            boolean isIndexFirst =
                    !pending.isEmpty() && owned.equals(PartitionSet.ALL) && storage.isSearchWaitingFor(to.position());
            if (isIndexFirst) {
                writeOutForIndex(to.position());
            } else {
                writeOut();
            }
            if (isVoid) {
                return false;
            }
            boolean isMirrored = inGrid.isEmpty() || advanceMarks(to.position());
            boolean isSaved = (isIndexFirst || history.writes() == 0 || history.note(newest))
                    && checkpoints()
                            .raise(owned, from, to, history.writes(), now -> changes.applyTo(now, to.position()));
            onCommit.run();
            progress.raise();
            return isSaved && isMirrored && !loader.isRecountDue(owned);
        }

        @Override
        public boolean isFull() {
            return hasWritten || isVoid;
        }

        @Override
        public int documents() {
            return pending.size();
        }

        private boolean advanceMarks(Position to) {

            Map<Integer, Mark> marks = storage.grid()
                    .map()
                    .change(
                            inGrid.minus(refused),
                            partition -> new MarkChange.Advance(requireNonNull(tokens.get(partition)), from, to));
            progress.raise();
            return inGrid.stream().allMatch(partition -> Mark.covers(marks.get(partition), to));
        }

        /** Reads each key from the store at most once, so that what is found there was not written by this batch. */
        private void fold(Map<String, List<Event>> routed) {
            List<Pending> held = routed.keySet().stream()
                    .map(pending::remove)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toCollection(ArrayList::new));
            held.forEach(each -> pendingBytes -= each.bytes());
            while (!held.isEmpty()) {
                Pending known = held.remove(held.size() - 1);
                fold(known, requireNonNull(routed.remove(known.document.key())));
            }
            if (!routed.isEmpty()) {
                table().get(
                                List.copyOf(routed.keySet()),
                                stored -> foldInto(stored, requireNonNull(routed.remove(stored.key()))));
                routed.forEach((key, events) -> foldInto(Document.unborn(key), events));
            }
        }

        private void foldInto(Document stored, List<Event> events) {
            changes.noteFound(stored);
            fold(new Pending(stored, false), events);
        }

        private void fold(Pending before, List<Event> events) {
            Document after = fold.fold(before.document, events);
            boolean changed = before.changed || after.revision().supersedes(before.document.revision());
            if (changed && !before.changed) {
                changes.noteReplaced(before.document);
            }
            if (after.revision().equals(Revision.NONE)) {
                // A request to erase has named a stream that has no document.
                return;
            }
            var folded = new Pending(after, changed);
            pending.put(after.key(), folded);
            pendingBytes += folded.bytes();
            if (pendingBytes >= BatchMemory.upTo(PENDING_BYTES)) {
                writeOut();
            }
        }

        private void writeOut() {
            List<Document> mirrored = mirrored();
            announce(mirrored);
            store();
            if (!isVoid) {
                mirror(mirrored);
            }
        }

        /** Lets the indexer begin while the grid and the checkpoint are still to be written. */
        private void writeOutForIndex(Position to) {
            List<Document> mirrored = mirrored();
            store();
            isVoid = isVoid || !history.noteComplete(newest, to);
            if (isVoid) {
                return;
            }
            onCommit.run();
            announce(mirrored);
            isVoid = !history.stillFits(newest);
            if (!isVoid) {
                mirror(mirrored);
            }
        }

        /** Includes the unchanged ones: whoever stored them may have died before it told this grid. */
        private List<Document> mirrored() {
            return PartitionLoader.in(
                    inGrid.minus(refused),
                    pending.values().stream().map(Pending::document).toList());
        }

        /** The log must be checked between this and the write, or a failover in between could go unnoticed. */
        private void announce(List<Document> mirrored) {
            if (!mirrored.isEmpty()) {
                storage.grid().announce(tokens, mirrored);
            }
        }

        private void store() {
            if (pending.isEmpty()) {
                return;
            }
            hasWritten = true;
            isVoid = isVoid || !history.note(newest);
            if (!isVoid) {
                List<Document> changed = pending.values().stream()
                        .filter(Pending::changed)
                        .map(Pending::document)
                        .toList();
                changed.forEach(changes::noteWritten);
                WriteChunks.of(changed).forEach(table()::put);
            }
            pending.clear();
            pendingBytes = 0;
        }

        private void mirror(List<Document> mirrored) {
            for (List<Document> chunk : WriteChunks.of(mirrored)) {
                refused = refused.plus(storage.grid().write(tokens, chunk));
            }
        }
    }
}

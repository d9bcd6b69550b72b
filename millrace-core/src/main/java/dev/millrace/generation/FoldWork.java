package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.follower.Checkpoint;
import dev.millrace.follower.Checkpoints;
import dev.millrace.follower.Work;
import dev.millrace.grid.GridEntry;
import dev.millrace.grid.Mark;
import dev.millrace.grid.MarkChange;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.view.Projection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Folds events into a generation's documents, and keeps its grid in step: first the store, then the grid. */
final class FoldWork implements Work {
    /** A batch writes out what it holds at either bound. Documents may safely run ahead of the checkpoint. */
    private static final long HELD_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32);

    private static final int ROUTED_EVENTS = 100_000;

    private final Copies copies;
    private final Generation generation;
    private final Projection projection;
    private final boolean mirrors;
    private final Runnable onCommit;
    private final GridLoader loader;
    private final Checkpoints checkpoints;
    private final DocumentTable table;
    private Map<Integer, Long> tokens = Map.of();

    /**
     * Creates the work.
     *
     * @param mirrors whether the live generation folds these same documents, so that only the grid is this work's
     */
    FoldWork(
            Copies copies,
            CopyChecks checks,
            Generation generation,
            Projection projection,
            boolean mirrors,
            Runnable onCommit) {
        this.copies = copies;
        this.generation = generation;
        this.projection = projection;
        this.mirrors = mirrors;
        this.onCommit = onCommit;
        this.loader = new GridLoader(copies, checks, generation);
        this.checkpoints = copies.documentCheckpoints(generation);
        this.table = copies.table(generation);
    }

    @Override
    public Filter filter() {
        return projection.filter();
    }

    @Override
    public Standing resume(PartitionSet owned, int allowance) {
        Optional<Map<Integer, Mark>> marks = loader.marksOnceLoaded(owned);
        if (marks.isEmpty()) {
            return new Standing.Preparing(0);
        }
        tokens = GridLoader.tokensOf(marks.get());
        // A checkpoint says nothing of this grid, which may have been apart from the member that saved it.
        Position stored = checkpoints.cached().lowest(owned).position();
        return new Standing.At(
                marks.get().values().stream().map(Mark::watermark).reduce(stored, Position::min));
    }

    @Override
    public Position ceiling(PartitionSet owned) {
        return mirrors ? checkpoints.cached().lowest(owned).position() : Position.END;
    }

    @Override
    public Batch begin(PartitionSet owned, Position from) {
        return new FoldBatch(owned, from);
    }

    private record Held(Document document, boolean changed) {}

    private final class FoldBatch implements Batch {
        private final PartitionSet owned;
        private final Position from;
        private final CopyHistory.Visit history;
        private final Map<String, Held> held = new HashMap<>();
        private long heldBytes;
        private PartitionSet refused = PartitionSet.NONE;

        private Checkpoint newest = Checkpoint.START;

        /** Whether the documents have turned out not to be those that the batch began on. */
        private boolean isVoid;

        FoldBatch(PartitionSet owned, Position from) {
            this.owned = owned;
            this.from = from;
            this.history = copies.documentHistory(generation).visit(owned, from);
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
            Map<Integer, Mark> marks = copies.grid(generation)
                    .change(GridLoader.forEach(
                            owned.minus(refused),
                            partition -> new MarkChange.Advance(
                                    requireNonNull(tokens.get(partition)), from, to.position())));
            copies.progress().raise();
            boolean isSaved = (history.writes() == 0 || history.note(newest))
                    && checkpoints.raise(owned, from, to, history.writes());
            onCommit.run();
            return isSaved && owned.stream().allMatch(partition -> Mark.covers(marks.get(partition), to.position()));
        }

        private void fold(Map<String, List<Event>> routed) {
            Map<String, List<Event>> unread = new HashMap<>();
            routed.forEach((key, events) -> {
                Held known = held.get(key);
                if (known == null) {
                    unread.put(key, events);
                } else {
                    fold(known, events);
                }
            });
            if (!unread.isEmpty()) {
                table.get(
                        List.copyOf(unread.keySet()),
                        stored -> fold(new Held(stored, false), requireNonNull(unread.remove(stored.key()))));
                unread.forEach((key, events) -> fold(new Held(Document.unborn(key), false), events));
            }
        }

        private void fold(Held before, List<Event> events) {
            Document after = projection.fold(before.document, events);
            boolean changed = before.changed || after.revision().supersedes(before.document.revision());
            Held replaced = held.put(after.key(), new Held(after, changed));
            heldBytes += after.size() + (replaced == null ? Chunks.OVERHEAD_BYTES : -replaced.document.size());
            if (heldBytes >= HELD_BYTES) {
                writeOut();
            }
        }

        private void writeOut() {
            if (held.isEmpty()) {
                return;
            }
            List<Document> all = held.values().stream().map(Held::document).toList();
            GridLoader.announce(copies.grid(generation), tokens, all);
            isVoid = isVoid || !history.note(newest);
            if (!isVoid) {
                write(all);
            }
            held.clear();
            heldBytes = 0;
        }

        private void write(List<Document> all) {
            List<Document> changed = held.values().stream()
                    .filter(Held::changed)
                    .map(Held::document)
                    .toList();
            Chunks.of(changed).forEach(table::put);
            // The unchanged ones too: whoever stored them may have died before it told this grid.
            for (List<Document> chunk : Chunks.of(all)) {
                refused = refused.plus(copies.grid(generation)
                        .put(tokens, chunk.stream().map(GridEntry::of).toList()));
            }
        }
    }
}

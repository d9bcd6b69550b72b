package dev.millrace.testsupport;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import dev.millrace.view.Revision;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One map of a {@link MemoryGrid}. It has no indexes. */
final class MemoryGridMap implements GridMap {
    private Schema schema = Schema.EMPTY;
    private final MemoryGrid grid;
    private final Map<Integer, Mark> marks = new TreeMap<>();
    private final List<Map<String, Held>> partitions = Stream.<Map<String, Held>>generate(TreeMap::new)
            .limit(Partitions.COUNT)
            .toList();

    private record Held(GridEntry entry, FieldValues fields, Census census) implements QueryRow {
        @Override
        public String key() {
            return entry.key();
        }

        @Override
        public List<Object> values(int field) {
            return fields.values(field);
        }

        @Override
        public Json document() {
            return entry.body();
        }
    }

    MemoryGridMap(MemoryGrid grid) {
        this.grid = grid;
    }

    synchronized GridMap openedWith(Schema schema) {
        this.schema = schema;
        return this;
    }

    synchronized void lose(PartitionSet lost) {
        for (int partition : lost) {
            marks.remove(partition);
            grid.count(-censusOf(PartitionSet.of(partition)).bytes());
            partitions.get(partition).clear();
        }
    }

    @Override
    public synchronized Map<Integer, Mark> marks(PartitionSet asked) {
        var found = new TreeMap<>(marks);
        found.keySet().removeIf(partition -> !asked.contains(partition));
        return found;
    }

    @Override
    public synchronized Map<Integer, Mark> change(Map<Integer, MarkChange> changes) {
        changes.forEach((partition, change) -> marks.compute(partition, (same, mark) -> change.apply(mark)));
        return marks(PartitionSet.of(changes.keySet()));
    }

    @Override
    public synchronized PartitionSet put(Map<Integer, Long> tokens, List<GridEntry> entries) {
        var refused = new HashSet<Integer>();
        for (GridEntry entry : entries) {
            int partition = Partitions.of(entry.key());
            Long token = tokens.get(partition);
            if (token == null || !Mark.admits(marks.get(partition), token, entry.revision())) {
                refused.add(partition);
            } else if (entry.supersedes(revisionOf(entry.key()))) {
                Held held = partitions.get(partition).get(entry.key());
                if (!grid.hasRoomFor(Census.of(entry, schema).bytes() - (held == null ? 0 : held.census.bytes()))) {
                    throw Code.STORAGE_FULL.failure("the grid is full");
                }
                set(entry.key(), entry);
            }
        }
        return PartitionSet.of(refused);
    }

    @Override
    public synchronized Optional<Lookup> get(String key, Position atLeast) {
        return Mark.covers(marks.get(Partitions.of(key)), atLeast)
                ? Optional.of(new Lookup(entryOf(key)))
                : Optional.empty();
    }

    @Override
    public synchronized <R> Optional<Answer<R>> run(QueryPlan<R> plan, Position atLeast, Instant now) {
        if (!PartitionSet.ALL.stream().allMatch(partition -> Mark.covers(marks.get(partition), atLeast))) {
            return Optional.empty();
        }
        Tally<R> tally = plan.tally();
        in(PartitionSet.ALL).filter(held -> held.entry().isVisible(now)).forEach(tally::add);
        return Optional.of(
                new Answer<>(tally.result(), censusOf(PartitionSet.ALL).problems()));
    }

    @Override
    public List<String> indexesFor(Condition where) {
        return List.of();
    }

    @Override
    public Set<String> misindexed() {
        return Set.of();
    }

    @Override
    public void repairIndexes() {}

    @Override
    public synchronized Optional<Census> census() {
        return marks.values().stream().filter(Mark::loaded).count() < Partitions.COUNT
                ? Optional.empty()
                : Optional.of(censusOf(PartitionSet.ALL));
    }

    synchronized void readmit() {
        marks.values().removeIf(Mark::isEvicted);
    }

    synchronized void evict() {
        lose(PartitionSet.ALL);
        PartitionSet.ALL.forEach(partition -> marks.put(partition, Mark.EVICTED));
    }

    synchronized Optional<GridUsage.MapUsage> usage() {
        return marks.values().stream()
                .map(mark -> GridUsage.MapUsage.of(mark, Census.EMPTY))
                .reduce(GridUsage.MapUsage::plus)
                .map(counted -> new GridUsage.MapUsage(
                        censusOf(PartitionSet.ALL).bytes(), counted.loaded(), counted.evicted()));
    }

    private Census censusOf(PartitionSet asked) {
        Census sum = Census.EMPTY;
        for (int partition : asked) {
            for (Held held : partitions.get(partition).values()) {
                sum = sum.plus(held.census);
            }
        }
        return sum;
    }

    @Override
    public synchronized List<GridEntry> entries(int partition) {
        return in(PartitionSet.of(partition)).map(Held::entry).toList();
    }

    @Override
    public synchronized List<GridEntry> problems(int partition) {
        return in(PartitionSet.of(partition))
                .filter(held -> held.census().problems() > 0)
                .map(Held::entry)
                .toList();
    }

    @Override
    public synchronized boolean replace(String key, @Nullable Revision seen, @Nullable GridEntry replacement) {
        boolean isAsSeen = !marks.getOrDefault(Partitions.of(key), Mark.EVICTED).isEvicted()
                && Objects.equals(seen, revisionOf(key));
        if (isAsSeen) {
            set(key, replacement);
        }
        return isAsSeen;
    }

    @Override
    public synchronized void trim(PartitionSet asked, long keep) {
        belowFloor(asked).stream()
                .filter(entry -> entry.state() == Document.State.DELETED)
                .forEach(entry -> set(entry.key(), null));
        belowFloor(asked).stream()
                .limit(Math.max(0, in(asked).count() - keep))
                .forEach(entry -> set(entry.key(), null));
    }

    private List<GridEntry> belowFloor(PartitionSet asked) {
        return in(asked)
                .map(Held::entry)
                .filter(entry -> entry.revision().value()
                        < requireNonNull(marks.get(Partitions.of(entry.key()))).floor())
                .sorted(Comparator.comparingLong(entry -> entry.revision().value()))
                .toList();
    }

    private Stream<Held> in(PartitionSet asked) {
        return asked.stream().boxed().flatMap(partition -> partitions.get(partition).values().stream());
    }

    private @Nullable GridEntry entryOf(String key) {
        Held held = partitions.get(Partitions.of(key)).get(key);
        return held == null ? null : held.entry();
    }

    private @Nullable Revision revisionOf(String key) {
        GridEntry entry = entryOf(key);
        return entry == null ? null : entry.revision();
    }

    private void set(String key, @Nullable GridEntry entry) {
        partitions.get(Partitions.of(key)).compute(key, (same, held) -> {
            Held next = entry == null ? null : new Held(entry, schema.read(entry.body()), Census.of(entry, schema));
            grid.count((next == null ? 0 : next.census.bytes()) - (held == null ? 0 : held.census.bytes()));
            return next;
        });
    }
}

package dev.millrace.hazelcast.request;

import static dev.millrace.hazelcast.request.RequestSender.LIMIT;
import static dev.millrace.hazelcast.request.RequestSender.LONG_LIMIT;
import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.hazelcast.request.PartitionRequests.ListEntries;
import dev.millrace.hazelcast.request.PartitionRequests.Oldest;
import dev.millrace.hazelcast.request.PartitionRequests.PutEntries;
import dev.millrace.hazelcast.request.PartitionRequests.Replace;
import dev.millrace.hazelcast.request.PartitionRequests.Trim;
import dev.millrace.hazelcast.storage.IndexProbes;
import dev.millrace.hazelcast.storage.IndexedField;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.hazelcast.storage.Slot;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import dev.millrace.view.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One map of the grid: it turns each call into requests to the members or partitions concerned. */
final class HazelcastGridMap implements GridMap {
    private static final List<PartitionSet> SINGLES =
            PartitionSet.ALL.stream().mapToObj(PartitionSet::of).toList();

    private final String map;
    private final Schema schema;
    private final List<IndexedField> indexes;
    private final RequestSender sender;

    HazelcastGridMap(String map, Schema schema, RequestSender sender) {
        this.map = map;
        this.schema = schema;
        this.indexes = IndexedField.of(schema);
        this.sender = sender;
    }

    @Override
    public Map<Integer, Mark> marks(PartitionSet partitions) {
        var marks = new HashMap<Integer, Mark>();
        slots(partitions).forEach(slots -> slots.forEach((partition, slot) -> marks.put(partition, slot.mark())));
        return marks;
    }

    @Override
    public Map<Integer, Mark> change(Map<Integer, MarkChange> changes) {
        var marks = new HashMap<Integer, Mark>();
        sender.onHolders(PartitionSet.of(changes.keySet()), LIMIT, share -> {
                    var theirs = new HashMap<Integer, MarkChange>();
                    share.forEach(partition -> theirs.put(partition, changes.get(partition)));
                    return new MemberRequests.ChangeMarks(map, theirs);
                })
                .forEach(marks::putAll);
        return marks;
    }

    @Override
    public PartitionSet put(Map<Integer, Long> tokens, List<GridEntry> entries) {
        var shares = new HashMap<Integer, List<KeyedEntry>>();
        for (GridEntry entry : entries) {
            shares.computeIfAbsent(Partitions.of(entry.key()), partition -> new ArrayList<>())
                    .add(new KeyedEntry(entry.key(), PackedEntry.of(entry, schema)));
        }
        PartitionSet written = PartitionSet.of(shares.keySet());
        Map<Integer, PartitionRequests.PutOutcome> outcomes = sender.onPartitions(
                written.filter(tokens::containsKey),
                LIMIT,
                partition -> new PutEntries(
                        map,
                        partition,
                        requireNonNull(tokens.get(partition)),
                        indexes,
                        requireNonNull(shares.get(partition))));
        if (outcomes.values().stream().anyMatch(PartitionRequests.PutOutcome::isFull)) {
            throw Code.STORAGE_FULL.failure("a member's part of the grid has used up its `memory`");
        }
        return written.filter(partition ->
                !outcomes.containsKey(partition) || !outcomes.get(partition).admittedAll());
    }

    @Override
    public Optional<Lookup> get(String key, Position atLeast) {
        List<MemberRequests.FoundEntry> found = sender.onHolders(
                SINGLES.get(Partitions.of(key)), LIMIT, share -> new MemberRequests.GetEntry(map, share, key, atLeast));
        if (found.isEmpty()) {
            return Optional.empty();
        }
        PackedEntry entry = found.get(0).entry();
        return Optional.of(new Lookup(entry == null ? null : entry.toEntry(key)));
    }

    @Override
    @SuppressWarnings("unchecked") // A local tally was made by this same plan.
    public <R> Optional<Answer<R>> run(QueryPlan<R> plan, Position atLeast, Instant now) {
        Tally<R> total = null;
        long problems = 0;
        for (RunPlan.Tallied part : sender.onHolders(
                PartitionSet.ALL,
                LONG_LIMIT,
                share -> new RunPlan(map, share, plan, atLeast, now.getEpochSecond(), now.getNano()))) {
            if (part.tally() == null) {
                return Optional.empty();
            }
            if (total == null && part.tally() instanceof Tally<?> local) {
                total = (Tally<R>) local;
            } else {
                total = total == null ? plan.tally() : total;
                total.merge(part.tally() instanceof Tally<?> local ? local.encode() : (byte[]) part.tally());
            }
            problems += part.problems();
        }
        return Optional.of(new Answer<>(requireNonNull(total).result(), problems));
    }

    @Override
    public List<String> indexesFor(Condition where) {
        return IndexProbes.of(where).stream()
                .flatMap(probes -> probes.tests().stream())
                .map(test -> IndexProbes.fieldOf(test).name())
                .distinct()
                .toList();
    }

    @Override
    public Optional<Census> census() {
        List<Census> loaded = slots(PartitionSet.ALL).stream()
                .flatMap(slots -> slots.values().stream())
                .filter(slot -> slot.mark().loaded())
                .map(Slot::census)
                .toList();
        return loaded.size() < Partitions.COUNT
                ? Optional.empty()
                : loaded.stream().reduce(Census::plus);
    }

    @Override
    public List<GridEntry> entries(int partition) {
        return list(new ListEntries(map, partition, false));
    }

    @Override
    public List<GridEntry> problems(int partition) {
        return list(new ListEntries(map, partition, true));
    }

    @Override
    public boolean replace(String key, @Nullable Revision seen, @Nullable GridEntry replacement) {
        return ask(new Replace(
                map,
                Partitions.of(key),
                indexes,
                key,
                seen,
                replacement == null ? null : PackedEntry.of(replacement, schema)));
    }

    @Override
    public Set<String> misindexed() {
        return checkIndexes(false);
    }

    @Override
    public void repairIndexes() {
        checkIndexes(true);
    }

    @Override
    public void trim(PartitionSet partitions, long keep) {
        Map<Integer, Long> sizes =
                sender.onPartitions(partitions, LONG_LIMIT, partition -> new Trim(map, partition, 0));
        long excess = sizes.values().stream().mapToLong(Long::longValue).sum() - keep;
        if (excess <= 0) {
            return;
        }
        record Old(int partition, long revision) {}
        Map<Integer, Long> counts = sender
                .onPartitions(partitions, LONG_LIMIT, partition -> new Oldest(map, partition, excess))
                .entrySet()
                .stream()
                .flatMap(oldest ->
                        Arrays.stream(oldest.getValue()).mapToObj(revision -> new Old(oldest.getKey(), revision)))
                .sorted(Comparator.comparingLong(Old::revision))
                .limit(excess)
                .collect(Collectors.groupingBy(Old::partition, Collectors.counting()));
        sender.onPartitions(
                PartitionSet.of(counts.keySet()),
                LONG_LIMIT,
                partition -> new Trim(map, partition, requireNonNull(counts.get(partition))));
    }

    private Set<String> checkIndexes(boolean repairs) {
        var keys = new HashSet<String>();
        for (IndexedField field : indexes) {
            sender.onHolders(PartitionSet.ALL, LONG_LIMIT, share -> new IndexCheck(map, share, field, repairs))
                    .forEach(keys::addAll);
        }
        return keys;
    }

    private List<Map<Integer, Slot>> slots(PartitionSet partitions) {
        return sender.onHolders(partitions, LIMIT, share -> new MemberRequests.ReadSlots(map, share));
    }

    private List<GridEntry> list(ListEntries request) {
        return ask(request).stream()
                .map(keyed -> keyed.entry().toEntry(keyed.key()))
                .toList();
    }

    private <R> R ask(PartitionRequests.OnPartition<R> request) {
        return requireNonNull(sender.onPartitions(SINGLES.get(request.partition()), LIMIT, partition -> request)
                .get(request.partition()));
    }
}

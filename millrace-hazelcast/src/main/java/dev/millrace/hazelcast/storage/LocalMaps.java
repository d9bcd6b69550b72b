package dev.millrace.hazelcast.storage;

import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.map.impl.MapContainer;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.map.impl.MapServiceContext;
import com.hazelcast.map.impl.record.Record;
import com.hazelcast.map.impl.recordstore.RecordStore;
import com.hazelcast.partition.PartitioningStrategy;
import com.hazelcast.query.impl.Comparison;
import com.hazelcast.query.impl.Index.OperationSource;
import com.hazelcast.query.impl.IndexRegistry;
import com.hazelcast.query.impl.InternalIndex;
import com.hazelcast.query.impl.QueryableEntry;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.wan.impl.CallerProvenance;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This member's part of Hazelcast's maps and their indexes; the only class that reaches into them.
 *
 * <p>{@code IMap} cannot write many entries under one check of a mark, nor say which partitions a query read. So entries
 * are written here on their partition's thread, as Hazelcast's own operations write them, and read on any thread, as
 * its own queries read them. The caller makes sure, through {@link Slots}, that no partition migrated meanwhile.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hazelcast's internal interfaces have raw types.
public final class LocalMaps {
    public static final String PREFIX = "millrace.";

    private static final long NO_EXPIRY = -1;

    private final NodeEngine engine;
    private final MemberHealth health;
    private final SerializationService serialization;
    private final MapServiceContext maps;

    /** For each partition, a partition key that Hazelcast hashes to that very number. */
    private final Data[] pins = new Data[Partitions.COUNT];

    private final PartitioningStrategy<String> pinning = key -> pins[Partitions.of(key)];

    private final WriteWatches watches = new WriteWatches();
    private final PageWindows windows =
            new PageWindows(this, Runtime.getRuntime().maxMemory());

    public LocalMaps(NodeEngine engine, MemberHealth health) {
        this.health = health;
        this.engine = engine;
        this.serialization = engine.getSerializationService();
        this.maps = engine.<MapService>getService(MapService.SERVICE_NAME).getMapServiceContext();
        for (int candidate = 0, pinned = 0; pinned < Partitions.COUNT; candidate++) {
            Data pin = serialization.toData(candidate);
            if (pins[partitionOf(pin)] == null) {
                pins[partitionOf(pin)] = pin;
                pinned++;
            }
        }
    }

    public PageWindows windows() {
        return windows;
    }

    WriteWatches watches() {
        return watches;
    }

    /** Returns a number that changes with each migration, which brings entries without a write. */
    long migrationStamp() {
        return engine.getPartitionService().getPartitionStateStamp();
    }

    public Data pin(String key) {
        return serialization.toData(key, pinning);
    }

    public String unpin(Data key) {
        return serialization.toObject(key);
    }

    public int partitionOf(Data key) {
        return engine.getPartitionService().getPartitionId(key);
    }

    public @Nullable PackedEntry get(String map, Data key) {
        RecordStore<Record> store = maps.getExistingRecordStore(partitionOf(key), map);
        Record held = store == null ? null : store.getRecord(key);
        return held == null ? null : (PackedEntry) held.getValue();
    }

    /** Visits each entry once, even one that is replaced meanwhile. */
    public void forEach(String map, int partition, BiConsumer<Data, PackedEntry> visitor) {
        RecordStore<Record> store = maps.getExistingRecordStore(partition, map);
        if (store != null) {
            store.iterator()
                    .forEachRemaining(held -> visitor.accept(
                            held.getKey(), (PackedEntry) held.getValue().getValue()));
        }
    }

    /** Visits, once each, at least the entries of some partitions for which a filter may hold. */
    public void forEach(String map, PartitionSet partitions, QueryPlan<?> plan, BiConsumer<Data, PackedEntry> visitor) {
        IndexProbes.of(plan.where())
                .ifPresentOrElse(
                        probes -> forEach(map, plan.schema(), probes, (key, entry) -> {
                            if (partitions.contains(partitionOf(key))) {
                                visitor.accept(key, entry);
                            }
                        }),
                        () -> partitions.forEach(partition -> forEach(map, partition, visitor)));
    }

    /**
     * Visits, once each, at least the entries that pass a probe: of any partition, also one that is migrating. A write can
     * move an entry from a later lookup into an earlier one, so the keys that are written meanwhile are visited too.
     */
    private void forEach(String map, Schema schema, IndexProbes probes, BiConsumer<Data, PackedEntry> visitor) {
        if (probes.tests().size() == 1) {
            lookUp(map, schema, probes.tests().get(0), visitor);
            return;
        }
        var found = new HashMap<Data, PackedEntry>();
        try (WriteWatches.Watch watch = watches.watch(map, Long.MAX_VALUE)) {
            probes.tests().forEach(test -> lookUp(map, schema, test, found::put));
            Consumer<Data> written = key -> found.computeIfAbsent(key, absent -> get(map, key));
            // In this order, since a write tells the watch before it ceases to be under way.
            watches.forEachUnderWay(written);
            watch.drain(written);
        }
        found.forEach(visitor);
    }

    /** Visits the entries that an index has under any value. */
    public void forEachIndexed(String map, IndexedField field, BiConsumer<Data, PackedEntry> visitor) {
        search(map, field.number(), index -> index.getRecords(Comparison.GREATER_OR_EQUAL, ""), visitor);
    }

    /** Visits the entries that an index has under one value. */
    public void forEachIndexed(String map, IndexedField field, String value, BiConsumer<Data, PackedEntry> visitor) {
        search(map, field.number(), index -> index.getRecords(value), visitor);
    }

    /**
     * Creates the indexes that this member lacks. No entry precedes them: a migration brings them along too.
     *
     * <p>Hazelcast publishes an index's name before writes reach it, so only its lock can say that one is ready.
     */
    public void index(String map, List<IndexedField> fields) {
        IndexRegistry registry = maps.getMapContainer(map).getGlobalIndexRegistry();
        fields.forEach(field -> registry.addOrGetIndex(field.config()));
    }

    public List<IndexedField> indexesOf(String map) {
        MapContainer container = maps.getExistingMapContainer(map);
        return container == null
                ? List.of()
                : Stream.of(container.getGlobalIndexRegistry().getIndexes())
                        .map(index -> IndexedField.of(index.getConfig()))
                        .toList();
    }

    /** Makes the indexes hold a key's current entry, and no stale ones. Call it under the partition's lock. */
    public void reindex(String map, Data key, Set<PackedEntry> strays) {
        MapContainer container = maps.getMapContainer(map);
        IndexRegistry registry = container.getGlobalIndexRegistry();
        PackedEntry entry = get(map, key);
        write(map, key, () -> {
            if (entry == null) {
                strays.forEach(stray -> registry.removeEntry(key, stray, OperationSource.SYSTEM));
            } else {
                // An update, unlike a removal and an insertion, hides the entry from no lookup.
                Stream.concat(strays.stream(), Stream.of(entry))
                        .forEach(old ->
                                registry.putEntry(container.newQueryEntry(key, entry), old, OperationSource.SYSTEM));
            }
        });
    }

    /** Writes a key, or removes it if the entry is null. Only on the partition's thread. */
    public void set(String map, Data key, @Nullable PackedEntry entry) {
        RecordStore<Record> store = maps.getRecordStore(partitionOf(key), map);
        write(map, key, () -> {
            if (entry == null) {
                store.delete(key, CallerProvenance.NOT_WAN);
            } else {
                store.set(key, entry, NO_EXPIRY, NO_EXPIRY);
            }
        });
    }

    /** Frees a partition's entries. Only on its thread. */
    public void free(String map, int partition) {
        watches.close(map);
        maps.removeRecordStoresFromPartitionMatchingWith(
                store -> store.getName().equals(map), partition, false, true);
    }

    private void lookUp(String map, Schema schema, Condition test, BiConsumer<Data, PackedEntry> visitor) {
        int field = schema.numberOf(IndexProbes.fieldOf(test).name());
        if (field < 0) {
            for (Object key : new HashSet<>(((Condition.In) test).values())) {
                Data pinned = pin((String) key);
                PackedEntry entry = get(map, pinned);
                if (entry != null) {
                    visitor.accept(pinned, entry);
                }
            }
            return;
        }
        search(map, field, index -> matches(index, test), visitor);
    }

    private void search(
            String map,
            int field,
            Function<InternalIndex, Set<QueryableEntry>> lookup,
            BiConsumer<Data, PackedEntry> visitor) {
        MapContainer container = maps.getExistingMapContainer(map);
        InternalIndex index =
                container == null ? null : container.getGlobalIndexRegistry().getIndex(IndexedField.indexName(field));
        if (index != null) {
            lookup.apply(index).forEach(match -> visitor.accept(match.getKeyData(), (PackedEntry) match.getValue()));
        }
    }

    /** Each lookup copies its matches under the index's own lock, so it misses no entry that is being replaced. */
    private static Set<QueryableEntry> matches(InternalIndex index, Condition test) {
        if (test instanceof Condition.In in) {
            return index.getRecords(
                    in.values().stream().map(ValueOrder::sortableInUtf16).toArray(String[]::new));
        }
        Condition.Bound lower = ((Condition.Between) test).lower();
        Condition.Bound upper = ((Condition.Between) test).upper();
        if (upper == null) {
            return index.getRecords(
                    requireNonNull(lower).inclusive() ? Comparison.GREATER_OR_EQUAL : Comparison.GREATER, text(lower));
        }
        if (lower == null) {
            return index.getRecords(upper.inclusive() ? Comparison.LESS_OR_EQUAL : Comparison.LESS, text(upper));
        }
        return index.getRecords(text(lower), lower.inclusive(), text(upper), upper.inclusive());
    }

    private static String text(Condition.Bound bound) {
        return ValueOrder.sortableInUtf16(bound.value());
    }

    private void write(String map, Data key, Runnable change) {
        try {
            watches.write(map, partitionOf(key), key, change);
        } catch (RuntimeException | Error e) {
            // The entry may be stored and not indexed, and a second try would skip it as already written.
            health.noteFailedWrite();
            throw e;
        }
    }
}

package dev.millrace.hazelcast.request;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.hazelcast.storage.IndexedField;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.hazelcast.storage.PartialAnswer;
import dev.millrace.spi.query.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Compares one index with the entries that a member holds, and answers with the keys that differ.
 *
 * <p>Writers go on meanwhile. The entries are read first, between writes, and a difference counts only if its key still
 * has that very entry afterwards.
 */
@SuppressWarnings("ReferenceEquality") // A map and its indexes share one object for each write.
record IndexCheck(String map, PartitionSet partitions, IndexedField field, boolean repairs)
        implements GridRequest<PartialAnswer<List<String>>> {
    @Override
    public PartialAnswer<List<String>> serve(MemberService member) {
        return member.slots().read(partitions, here -> List.of(check(member, here)));
    }

    private List<String> check(MemberService member, PartitionSet here) {
        LocalMaps localMaps = member.localMaps();
        var held = new HashMap<Data, PackedEntry>();
        here.forEach(partition -> member.slots().ifHere(partition, () -> localMaps.forEach(map, partition, held::put)));
        var keys = new ArrayList<String>();
        differences(localMaps, held).forEach((key, strays) -> {
            int partition = localMaps.partitionOf(key);
            if (here.contains(partition)) {
                member.slots().ifHere(partition, () -> {
                    if (localMaps.get(map, key) == held.get(key)) {
                        keys.add(localMaps.unpin(key));
                        if (repairs) {
                            localMaps.index(map, List.of(field));
                            localMaps.reindex(map, key, strays);
                        }
                    }
                });
            }
        });
        return keys;
    }

    /** Returns the keys that the index lacks or has wrong, each with the entries that it should not have. */
    private Map<Data, Set<PackedEntry>> differences(LocalMaps localMaps, Map<Data, PackedEntry> held) {
        var differences = new HashMap<Data, Set<PackedEntry>>();
        BiConsumer<Data, PackedEntry> noteStray = (key, indexed) -> {
            if (indexed != held.get(key)) {
                differences.computeIfAbsent(key, first -> new HashSet<>()).add(indexed);
            }
        };
        localMaps.forEachIndexed(map, field, noteStray);
        keysByValue(held).forEach((value, keys) -> {
            var missing = new HashSet<>(keys);
            localMaps.forEachIndexed(map, field, value, noteStray.andThen((key, indexed) -> missing.remove(key)));
            missing.forEach(key -> differences.computeIfAbsent(key, first -> new HashSet<>()));
        });
        return differences;
    }

    private Map<String, List<Data>> keysByValue(Map<Data, PackedEntry> held) {
        var keys = new HashMap<String, List<Data>>();
        held.forEach((key, entry) -> entry.values(field.number())
                .forEach(value -> keys.computeIfAbsent(ValueOrder.sortableInUtf16(value), first -> new ArrayList<>(1))
                        .add(key)));
        return keys;
    }
}

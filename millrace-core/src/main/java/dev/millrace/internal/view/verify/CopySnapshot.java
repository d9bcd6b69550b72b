package dev.millrace.internal.view.verify;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.storage.ViewCopy;
import dev.millrace.internal.view.storage.ViewCopy.Held;
import dev.millrace.internal.view.storage.WriteChunks;
import dev.millrace.log.Position;
import dev.millrace.view.Verification.Copy;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** What a generation's copies held of some partitions, and how far each had got before it was read. */
final class CopySnapshot {
    private final Map<ViewCopy, IntFunction<Position>> progress = new LinkedHashMap<>();
    private final Map<Integer, Map<String, Map<Copy, Held>>> partitions = new HashMap<>();
    private long bytes;

    private CopySnapshot() {}

    /** Reads the copies, or gives nothing if one was loading or moving meanwhile. */
    static Optional<CopySnapshot> take(List<ViewCopy> copies, PartitionSet slice) {
        var snapshot = new CopySnapshot();
        for (ViewCopy copy : copies) {
            Optional<IntFunction<Position>> reached = copy.scan(slice, held -> snapshot.add(copy.kind(), held));
            if (reached.isEmpty()) {
                return Optional.empty();
            }
            snapshot.progress.put(copy, reached.get());
        }
        return Optional.of(snapshot);
    }

    /** Returns the keys of a partition that any copy held. */
    Set<String> keysOf(int partition) {
        return partitions.getOrDefault(partition, Map.of()).keySet();
    }

    /** Begins the check of one key against this snapshot. */
    KeyCheck check(Projection projection, int partition, String key) {
        Map<Copy, Held> held = partitions.getOrDefault(partition, Map.of()).getOrDefault(key, Map.of());
        var check = new KeyCheck(projection, key);
        progress.forEach((copy, reached) -> check.add(copy, reached.apply(partition), held.get(copy.kind())));
        return check;
    }

    /** Returns about how much memory it takes. */
    long bytes() {
        return bytes;
    }

    private void add(Copy copy, Held held) {
        bytes += held.size() + WriteChunks.OVERHEAD_BYTES;
        partitions
                .computeIfAbsent(Partitions.of(held.key()), first -> new HashMap<>())
                .computeIfAbsent(held.key(), first -> new EnumMap<>(Copy.class))
                .put(copy, held);
    }
}

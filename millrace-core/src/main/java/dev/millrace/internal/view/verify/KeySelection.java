package dev.millrace.internal.view.verify;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import java.util.BitSet;

/** The keys that a round of verify looks at. It has a fixed size, for which it takes in a few other keys too. */
final class KeySelection {
    private static final int BITS = 1 << 20;

    private final BitSet hashes = new BitSet();
    private final BitSet partitions = new BitSet();

    static KeySelection all() {
        var all = new KeySelection();
        all.hashes.set(0, BITS);
        all.partitions.set(0, Partitions.COUNT);
        return all;
    }

    void add(String key) {
        hashes.set(Math.floorMod(key.hashCode(), BITS));
        partitions.set(Partitions.of(key));
    }

    boolean mayContain(String key) {
        return hashes.get(Math.floorMod(key.hashCode(), BITS)) && partitions.get(Partitions.of(key));
    }

    boolean isEmpty() {
        return partitions.isEmpty();
    }

    PartitionSet partitions() {
        return PartitionSet.where(partitions::get);
    }
}

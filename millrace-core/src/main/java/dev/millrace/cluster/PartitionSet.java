package dev.millrace.cluster;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of partitions, in ascending order. */
public final class PartitionSet implements Iterable<Integer> {
    public static final PartitionSet NONE = where(partition -> false);
    public static final PartitionSet ALL = where(partition -> true);

    private final BitSet bits;

    private PartitionSet(BitSet bits) {
        this.bits = bits;
    }

    public static PartitionSet of(int... partitions) {
        var bits = new BitSet(Partitions.COUNT);
        for (int partition : partitions) {
            bits.set(Objects.checkIndex(partition, Partitions.COUNT));
        }
        return new PartitionSet(bits);
    }

    public static PartitionSet of(Collection<Integer> partitions) {
        return of(partitions.stream().mapToInt(Integer::intValue).toArray());
    }

    public static PartitionSet where(IntPredicate isMember) {
        var bits = new BitSet(Partitions.COUNT);
        for (int partition = 0; partition < Partitions.COUNT; partition++) {
            if (isMember.test(partition)) {
                bits.set(partition);
            }
        }
        return new PartitionSet(bits);
    }

    /** Reads what {@link #toBytes} wrote. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static PartitionSet fromBytes(byte[] bytes) {
        return new PartitionSet(BitSet.valueOf(bytes));
    }

    @JsonValue
    public byte[] toBytes() {
        return bits.toByteArray();
    }

    public boolean contains(int partition) {
        return bits.get(partition);
    }

    public int size() {
        return bits.cardinality();
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    public PartitionSet filter(IntPredicate keep) {
        var kept = (BitSet) bits.clone();
        for (int partition = bits.nextSetBit(0); partition >= 0; partition = bits.nextSetBit(partition + 1)) {
            if (!keep.test(partition)) {
                kept.clear(partition);
            }
        }
        return new PartitionSet(kept);
    }

    public PartitionSet plus(PartitionSet other) {
        var union = (BitSet) bits.clone();
        union.or(other.bits);
        return new PartitionSet(union);
    }

    public PartitionSet minus(PartitionSet other) {
        var rest = (BitSet) bits.clone();
        rest.andNot(other.bits);
        return new PartitionSet(rest);
    }

    public IntStream stream() {
        return bits.stream();
    }

    @Override
    public Iterator<Integer> iterator() {
        return stream().iterator();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        return bits.toString();
    }
}

package dev.millrace.hazelcast.storage;

import com.hazelcast.internal.partition.IPartition;
import com.hazelcast.spi.exception.RetryableHazelcastException;
import com.hazelcast.spi.impl.NodeEngine;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Slot}s of this member's partitions. It makes checking a mark and reading the entries one atomic step.
 *
 * <p>Writes to a partition's slots and entries hold its lock. Reads are optimistic: they note the stamp, read only the
 * partitions that are here and not migrating, and are valid only if the stamp is then unchanged. The stamp increases
 * before anything removes entries or invalidates a mark: a migration, a merge, a new token or a destroyed map.
 */
public final class Slots {
    private static final AtomicReferenceArray<@Nullable Slot> NO_SLOTS = new AtomicReferenceArray<>(Partitions.COUNT);

    private final NodeEngine engine;
    private final MemberHealth health;
    private final Map<String, AtomicReferenceArray<@Nullable Slot>> maps = new ConcurrentHashMap<>();
    private final Object[] locks =
            Stream.generate(Object::new).limit(Partitions.COUNT).toArray();
    private final AtomicLong stamp = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private volatile long budget = Runtime.getRuntime().maxMemory() / 2;

    public Slots(NodeEngine engine, MemberHealth health) {
        this.health = health;
        this.engine = engine;
    }

    /** Runs a read of those of the partitions that are here, and discards its answers if they were disturbed. */
    public <R> PartialAnswer<R> read(PartitionSet asked, Function<PartitionSet, List<R>> reader) {
        long before = stamp.get();
        PartitionSet here = asked.filter(this::isHere);
        List<R> answers = reader.apply(here);
        // A merge empties the maps after the member has left its cluster, and before it raises the stamp.
        return engine.getClusterService().isJoined() && stamp.get() == before && health.isSound()
                ? new PartialAnswer<>(here, answers)
                : PartialAnswer.nothing();
    }

    /** Changes a mark from any thread, and returns whether the partition was here. */
    public boolean change(String map, int partition, MarkChange change, Consumer<Mark> result) {
        synchronized (locks[partition]) {
            if (!isHere(partition) || !engine.getClusterService().isJoined()) {
                return false;
            }
            Slot slot = get(map, partition);
            Mark mark = change.apply(slot == null ? null : slot.mark());
            if (mark != null) {
                if (slot != null && slot.mark().token() != mark.token()) {
                    stamp.incrementAndGet();
                }
                set(map, partition, slot == null ? new Slot(mark, Census.EMPTY, 0) : slot.with(mark));
                result.accept(mark);
            }
            return true;
        }
    }

    /** Runs work from any thread between the partition's writes, unless the partition is not here. */
    public void ifHere(int partition, Runnable work) {
        synchronized (locks[partition]) {
            if (isHere(partition)) {
                work.run();
            }
        }
    }

    /** Runs work that is on the partition's thread, where Hazelcast has checked that the partition is here. */
    public <R> R locked(int partition, Supplier<R> work) {
        synchronized (locks[partition]) {
            if (!engine.getClusterService().isJoined()) {
                throw new RetryableHazelcastException("this member is merging into another cluster");
            }
            return work.get();
        }
    }

    public @Nullable Slot get(String map, int partition) {
        return of(map).get(partition);
    }

    /** Returns a map's slots by partition, which the caller must not change. */
    public AtomicReferenceArray<@Nullable Slot> of(String map) {
        return maps.getOrDefault(map, NO_SLOTS);
    }

    /** Returns a partition's slots by map. */
    public Map<String, Slot> in(int partition) {
        var found = new HashMap<String, Slot>();
        maps.forEach((map, slots) -> Optional.ofNullable(slots.get(partition)).ifPresent(slot -> found.put(map, slot)));
        return found;
    }

    public Set<String> maps() {
        return maps.keySet();
    }

    public void set(String map, int partition, Slot slot) {
        maps.compute(map, (name, known) -> {
            AtomicReferenceArray<@Nullable Slot> slots =
                    known != null ? known : new AtomicReferenceArray<>(Partitions.COUNT);
            bytes.addAndGet(slot.census().bytes() - bytesOf(slots.getAndSet(partition, slot)));
            return slots;
        });
    }

    public void drop(String map, int partition) {
        maps.computeIfPresent(map, (name, slots) -> {
            Slot dropped = slots.getAndSet(partition, null);
            if (dropped != null) {
                stamp.incrementAndGet();
                bytes.addAndGet(-bytesOf(dropped));
            }
            return IntStream.range(0, Partitions.COUNT).allMatch(other -> slots.get(other) == null) ? null : slots;
        });
    }

    public void limitTo(long budget) {
        this.budget = budget;
    }

    /** Returns whether this member stays within its budget with so many more bytes. */
    public boolean hasRoomFor(long more) {
        return bytes.get() + more <= budget;
    }

    public GridUsage usage() {
        var usage = new HashMap<String, GridUsage.MapUsage>();
        maps.forEach((map, slots) -> IntStream.range(0, Partitions.COUNT)
                .mapToObj(slots::get)
                .filter(Objects::nonNull)
                .forEach(slot ->
                        usage.merge(map, GridUsage.MapUsage.of(slot.mark(), slot.census()), GridUsage.MapUsage::plus)));
        return new GridUsage(budget, PartitionSet.ALL.filter(this::isHere).size(), usage);
    }

    /** Before a partition migrates away, invalidates the reads under way and waits for any change of its marks. */
    public void beforeLeaving(int partition) {
        synchronized (locks[partition]) {
            stamp.incrementAndGet();
        }
    }

    public void drop(int partition) {
        synchronized (locks[partition]) {
            maps.keySet().forEach(map -> drop(map, partition));
        }
    }

    /**
     * The partition table names this member before an arriving partition is complete, so it is read first. The migrating
     * flag stays set until every service has finished the migration, and so until the entries are in the indexes.
     */
    private boolean isHere(int partition) {
        IPartition state = engine.getPartitionService().getPartition(partition, false);
        return state.isLocal() && !state.isMigrating();
    }

    private static long bytesOf(@Nullable Slot slot) {
        return slot == null ? 0 : slot.census().bytes();
    }
}

package dev.millrace.hazelcast.storage;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.cluster.Partitions;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells readers which keys are written while they read, without ever making a writer wait. A map that nobody watches
 * costs its writers no memory.
 */
final class WriteWatches {
    /** What a key in a set takes beside its own bytes. */
    private static final int KEY_OVERHEAD_BYTES = 80;

    private final Map<String, Set<Watch>> watches = new ConcurrentHashMap<>();

    /** The key that each partition is writing, in whichever map. */
    private final AtomicReferenceArray<@Nullable Data> underWay = new AtomicReferenceArray<>(Partitions.COUNT);

    /** Begins to gather the keys of a map's writes. A watch closes itself once they take more than some bytes. */
    Watch watch(String map, long maxBytes) {
        var watch = new Watch(map, maxBytes);
        watches.compute(map, (name, known) -> {
            Set<Watch> all = known != null ? known : new CopyOnWriteArraySet<>();
            all.add(watch);
            return all;
        });
        return watch;
    }

    /** Runs a write, and tells the watches before it returns. Call it under the partition's lock. */
    void write(String map, int partition, Data key, Runnable write) {
        underWay.set(partition, key);
        try {
            write.run();
            for (Watch watch : watches.getOrDefault(map, Set.of())) {
                watch.add(key);
            }
        } finally {
            underWay.set(partition, null);
        }
    }

    /** Closes a map's watches, whose entries are being freed. */
    void close(String map) {
        watches.getOrDefault(map, Set.of()).forEach(Watch::close);
    }

    /** Passes on the keys of the writes that have begun, and may not have told the watches yet. */
    void forEachUnderWay(Consumer<Data> receiver) {
        for (int partition = 0; partition < Partitions.COUNT; partition++) {
            Data key = underWay.get(partition);
            if (key != null) {
                receiver.accept(key);
            }
        }
    }

    /** The keys of one map that have been written. */
    final class Watch implements AutoCloseable {
        private final String map;
        private final long maxBytes;
        private final Set<Data> keys = ConcurrentHashMap.newKeySet();
        private final AtomicLong bytes = new AtomicLong();
        private volatile boolean isClosed;

        private Watch(String map, long maxBytes) {
            this.map = map;
            this.maxBytes = maxBytes;
        }

        /** Passes on and forgets the keys. A key that is written after it has been passed on is gathered again. */
        void drain(Consumer<Data> receiver) {
            for (Iterator<Data> rest = keys.iterator(); rest.hasNext(); ) {
                Data key = rest.next();
                rest.remove();
                bytes.addAndGet(-weight(key));
                receiver.accept(key);
            }
        }

        /** Returns whether writes may have gone untold. */
        boolean isClosed() {
            return isClosed;
        }

        @Override
        public void close() {
            isClosed = true;
            watches.computeIfPresent(map, (name, all) -> {
                all.remove(this);
                return all.isEmpty() ? null : all;
            });
        }

        private void add(Data key) {
            if (keys.add(key) && bytes.addAndGet(weight(key)) > maxBytes) {
                close();
            }
        }

        private static int weight(Data key) {
            return key.totalSize() + KEY_OVERHEAD_BYTES;
        }
    }
}

package dev.millrace.rocksdb;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps writers of one key apart, while writers of different keys mostly run together and so share a sync. */
final class KeyLocks {
    private final List<ReentrantLock> stripes =
            Stream.generate(ReentrantLock::new).limit(256).toList();

    <T> T holding(Collection<String> keys, Supplier<T> work) {
        List<ReentrantLock> inOrder = keys.stream()
                .mapToInt(key -> Math.floorMod(key.hashCode(), stripes.size()))
                .distinct()
                .sorted()
                .mapToObj(stripes::get)
                .toList();
        inOrder.forEach(ReentrantLock::lock);
        try {
            return work.get();
        } finally {
            inOrder.forEach(ReentrantLock::unlock);
        }
    }
}

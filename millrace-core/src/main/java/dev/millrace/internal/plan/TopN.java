package dev.millrace.internal.plan;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;

/**
 * Keeps the entries with the lowest keys, until they reach a limit on their number or their bytes. The outcome does not
 * depend on the order in which entries arrive, so members can each keep their own and merge them. Keys are distinct.
 */
public final class TopN<K, V> {
    private final TreeMap<K, V> entries;
    private final int maxEntries;
    private final long maxBytes;
    private final ToLongBiFunction<K, V> weight;
    private final ToLongBiFunction<K, V> footprint;
    private final ReadScope scope = ReadScope.current();
    private long bytes;
    private long held;
    private boolean truncated;

    /** Begins a page of documents, which takes over the memory of any earlier attempt of the same read. */
    public TopN(Comparator<K> order, int maxEntries, long maxBytes, ToLongBiFunction<K, V> weight) {
        this(
                order,
                maxEntries,
                maxBytes,
                weight,
                (key, value) -> weight.applyAsLong(key, value)
                        + (key instanceof PageCursor place
                                ? Footprint.of(place.key()) + Footprint.of(place.value())
                                : 0));
        scope.restart();
    }

    /**
     * @param weight what an entry counts for against {@code maxBytes}
     * @param footprint what it takes of the read's memory
     */
    TopN(
            Comparator<K> order,
            int maxEntries,
            long maxBytes,
            ToLongBiFunction<K, V> weight,
            ToLongBiFunction<K, V> footprint) {
        this.footprint = footprint;
        this.entries = new TreeMap<>(order);
        this.maxEntries = maxEntries;
        this.maxBytes = maxBytes;
        this.weight = weight;
    }

    /** Returns whether the entry is kept for now. Only then is its value computed. */
    public boolean offer(K key, Supplier<V> value) {
        boolean full = entries.size() >= maxEntries || bytes >= maxBytes;
        if (full && (entries.isEmpty() || entries.comparator().compare(key, entries.lastKey()) > 0)) {
            truncated = true;
            return false;
        }
        V computed = value.get();
        entries.put(key, computed);
        bytes += weight.applyAsLong(key, computed);
        long growth = footprint.applyAsLong(key, computed) + Footprint.ENTRY_BYTES;
        while (entries.size() > maxEntries || (bytes >= maxBytes && bytes - weigh(entries.lastEntry()) >= maxBytes)) {
            Map.Entry<K, V> last = entries.pollLastEntry();
            bytes -= weigh(last);
            growth -= footprint.applyAsLong(last.getKey(), last.getValue()) + Footprint.ENTRY_BYTES;
            truncated = true;
        }
        held += growth;
        scope.memory().add(growth);
        return true;
    }

    public SortedMap<K, V> entries() {
        return entries;
    }

    /** Returns whether any entry was left out. */
    public boolean isTruncated() {
        return truncated;
    }

    /** Gives back all of the read's memory but that of these entries, once they are its result. */
    void keepAlone() {
        scope.memory().add(held - scope.memory().used());
    }

    /** Empties this as it writes, so that the entries are not in memory twice. */
    byte[] encode(BiConsumer<ValueWriter, K> writeKey, BiConsumer<ValueWriter, V> writeValue) {
        var out = new ValueWriter().value(truncated).count(entries.size());
        while (!entries.isEmpty()) {
            Map.Entry<K, V> first = entries.pollFirstEntry();
            writeKey.accept(out, first.getKey());
            writeValue.accept(out, first.getValue());
        }
        return out.toBytes();
    }

    void merge(byte[] encoded, Function<ValueReader, K> readKey, Function<ValueReader, V> readValue) {
        var in = new ValueReader(encoded);
        truncated |= in.flag();
        for (long left = in.count(); left > 0; left--) {
            K key = readKey.apply(in);
            V value = readValue.apply(in);
            offer(key, () -> value);
            scope.worked(1);
        }
    }

    private long weigh(Map.Entry<K, V> entry) {
        return weight.applyAsLong(entry.getKey(), entry.getValue());
    }
}

package dev.millrace.internal.plan;

import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.Collection;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Keeps the shortest run of first items that is full, by number or by bytes. That run does not depend on the order in
 * which items come, so members can each keep their own and merge them.
 */
public final class TopN<T> {
    private final Comparator<T> order;
    private final int maxItems;
    private final long maxBytes;
    private final ToLongFunction<T> weight;
    private final TreeSet<T> items;
    private long bytes;
    private boolean cut;

    /** @param order under which no two items are equal */
    public TopN(Comparator<T> order, int maxItems, long maxBytes, ToLongFunction<T> weight) {
        this.order = order;
        this.maxItems = maxItems;
        this.maxBytes = maxBytes;
        this.weight = weight;
        this.items = new TreeSet<>(order);
    }

    /** Returns whether an item would be left out, and if so counts it as left out. It need only be fit to compare. */
    public boolean turnsAway(T item) {
        boolean full = items.size() >= maxItems || bytes >= maxBytes;
        boolean beyond = full && (items.isEmpty() || order.compare(item, items.last()) > 0);
        cut |= beyond;
        return beyond;
    }

    public void add(T item) {
        items.add(item);
        bytes += weight.applyAsLong(item);
        while (items.size() > maxItems || (bytes >= maxBytes && bytes - weight.applyAsLong(items.last()) >= maxBytes)) {
            bytes -= weight.applyAsLong(items.pollLast());
            cut = true;
        }
    }

    /** Returns the items kept, in order. */
    public Collection<T> items() {
        return items;
    }

    /** Returns whether any item was left out. */
    public boolean isCut() {
        return cut;
    }

    byte[] encode(BiConsumer<ValueWriter, T> write) {
        var out = new ValueWriter().value(cut);
        return out.each(items, item -> write.accept(out, item)).toBytes();
    }

    void merge(byte[] encoded, Function<ValueReader, T> read) {
        var in = new ValueReader(encoded);
        cut |= in.flag();
        for (long left = in.count(); left > 0; left--) {
            add(read.apply(in));
        }
    }
}

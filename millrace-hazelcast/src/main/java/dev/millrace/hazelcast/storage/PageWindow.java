package dev.millrace.hazelcast.storage;

import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.plan.PageCursor;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.query.ValueOrder;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The places, in order, of the rows that follow a cursor: as many as fit some bytes. One scan fills it, and pages then
 * walk it.
 *
 * <p>It holds no document, and a walk reads each key's current entry. Before a walk, the keys that have been written get
 * their new places. Their old places stay until a walk finds that the entry is no longer there. So every row has a place
 * that was right at some moment of the page's call, and a write in the middle of a walk hides nothing.
 */
final class PageWindow {
    /** What a place takes in the tree beside its value and its key. */
    private static final int PLACE_OVERHEAD_BYTES = 112;

    /**
     * The rows that a window is cut from.
     *
     * @param migrationStamp as {@link LocalMaps#migrationStamp} was before the scan
     */
    record Source(String map, PartitionSet partitions, long migrationStamp, Condition where, SortOrder order) {}

    private final LocalMaps localMaps;
    private final Source source;
    private final PageCursor from;
    private final Comparator<PageCursor> order;

    private final Function<QueryRow, @Nullable Object> sortValue;
    private final WriteWatches.Watch written;
    private final long maxWrittenBytes;
    private final TreeMap<PageCursor, Data> places;
    private volatile long maxBytes;
    private volatile long usedAtNanos = System.nanoTime();
    private volatile boolean isFilled;
    private long bytes;

    /** The first place that there was no room for; null while the window reaches the last row. */
    private @Nullable PageCursor end;

    /** @param reservedBytes for the places and the written keys together */
    PageWindow(LocalMaps localMaps, Source source, Schema schema, PageCursor from, long reservedBytes) {
        this.localMaps = localMaps;
        this.source = source;
        this.from = from;
        this.order = PageCursor.comparator(source.order);

        this.sortValue = source.order.reader(schema);
        this.places = new TreeMap<>(order);
        this.maxWrittenBytes = reservedBytes / 4;
        this.maxBytes = reservedBytes - maxWrittenBytes;
        this.written = localMaps.watches().watch(source.map, maxWrittenBytes);
    }

    PageCursor from() {
        return from;
    }

    boolean mayServe(Source wanted, PageCursor after) {
        return source.equals(wanted) && order.compare(from, after) <= 0;
    }

    long reservedBytes() {
        return maxBytes + maxWrittenBytes;
    }

    long idleNanos() {
        return isFilled ? System.nanoTime() - usedAtNanos : 0;
    }

    boolean isClosed() {
        return written.isClosed();
    }

    void close() {
        written.close();
    }

    /** Returns the plan's page. It closes the window if that ends too soon or has missed a write, or if the read fails. */
    synchronized Optional<Tally<?>> page(QueryPlan<?> plan, PageCursor after, Instant now) {
        Optional<Tally<?>> page = Optional.empty();
        try {
            page = isClosed() ? page : read(plan, after, now);
            return page;
        } finally {
            if (page.isEmpty()) {
                close();
                places.clear();
            }
        }
    }

    private Optional<Tally<?>> read(QueryPlan<?> plan, PageCursor after, Instant now) {
        // A matcher belongs to the read that made it, and ends with that.
        Predicate<QueryRow> matcher = Conditions.matcher(plan.schema(), source.where);
        if (!isFilled) {
            localMaps.forEach(
                    source.map, source.partitions, plan, (key, entry) -> add(placeOf(matcher, key, entry), key));
            usedAtNanos = System.nanoTime();
            isFilled = true;
            maxBytes = Math.min(maxBytes, bytes + maxWrittenBytes);
        }
        written.drain(key -> add(placeOf(matcher, key, localMaps.get(source.map, key)), key));
        if (written.isClosed()) {
            return Optional.empty();
        }
        Tally<?> tally = plan.tally();
        boolean isWhole = walk(matcher, after, now, tally);
        usedAtNanos = System.nanoTime();
        return isWhole ? Optional.of(tally) : Optional.empty();
    }

    /** Offers the rows in order, and returns whether no further row could count. */
    private boolean walk(Predicate<QueryRow> matcher, PageCursor after, Instant now, Tally<?> tally) {
        var offered = new HashSet<Data>();
        var moved = new HashMap<PageCursor, @Nullable PageCursor>();
        boolean isFull = false;
        for (var rest = places.tailMap(after, false).entrySet().iterator(); !isFull && rest.hasNext(); ) {
            Map.Entry<PageCursor, Data> next = rest.next();
            Data key = next.getValue();
            PackedEntry entry = localMaps.get(source.map, key);
            PageCursor current = placeOf(matcher, key, entry);
            boolean isInPlace = current != null && order.compare(current, next.getKey()) == 0;
            if (!isInPlace) {
                moved.put(next.getKey(), current);
            }
            if (entry != null && entry.isVisible(now) && offered.add(key)) {
                isFull = !tally.add(new StoredRow(localMaps, key, entry)) && isInPlace;
            }
        }
        boolean isWhole = isFull || end == null;
        move(moved);
        return isWhole;
    }

    /** The watch may not have been told of such a write yet, so a place is never dropped without its successor. */
    private void move(Map<PageCursor, @Nullable PageCursor> moved) {
        var successors = new HashMap<PageCursor, Data>();
        moved.forEach((old, current) -> {
            Data key = requireNonNull(places.remove(old));
            bytes -= weight(old);
            if (current != null) {
                successors.put(current, key);
            }
        });
        successors.forEach(this::add);
    }

    /** Returns null unless the entry is a row that passes the filter. */
    private @Nullable PageCursor placeOf(Predicate<QueryRow> matcher, Data key, @Nullable PackedEntry entry) {
        if (entry == null || entry.state() != Document.State.PRESENT) {
            return null;
        }
        var row = new StoredRow(localMaps, key, entry);
        return matcher.test(row) ? new PageCursor(sortValue.apply(row), row.key()) : null;
    }

    private void add(@Nullable PageCursor place, Data key) {
        if (place == null) {
            return;
        }
        boolean belongs = order.compare(place, from) > 0
                && (end == null || order.compare(place, end) < 0)
                && source.partitions.contains(localMaps.partitionOf(key));
        if (belongs && places.put(place, key) == null) {
            bytes += weight(place);
            while (bytes > maxBytes) {
                end = places.pollLastEntry().getKey();
                bytes -= weight(end);
            }
        }
    }

    private static long weight(PageCursor place) {
        return PLACE_OVERHEAD_BYTES + 2L * place.key().length() + ValueOrder.weight(place.value());
    }
}

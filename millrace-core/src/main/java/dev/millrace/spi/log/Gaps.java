package dev.millrace.spi.log;

import dev.millrace.log.Position;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The positions that a log has skipped, where they are otherwise 1, 2, 3 and so on. For back ends. It is immutable.
 *
 * <p>A log that may have been put back to an earlier state cannot know which positions it gave out before. So it goes on
 * at a number taken from the time, which lies above them all, and a position of a lost event never names another.
 */
public final class Gaps {
    public static final Gaps NONE = new Gaps(Map.of());

    /** No gap is narrower, so none can lie between two positions that are closer than this. */
    public static final long NARROWEST = 1L << 32;

    /** Leaves room for a million events in each millisecond, until the year 2248. */
    public static final int TIME_SHIFT = 20;

    private final NavigableMap<Long, Long> nextByLast;
    private final NavigableMap<Long, Long> lastByNext = new TreeMap<>();

    /** Takes, for the last position before each gap (0 at the log's start), the first one after it. */
    public Gaps(Map<Long, Long> nextByLast) {
        this.nextByLast = new TreeMap<>(nextByLast);
        nextByLast.forEach((last, next) -> lastByNext.put(next, last));
    }

    /** Returns these gaps, and one after the head that ends above every position given out before that time. */
    public Gaps plusOneAfter(long head, long epochMillis) {
        var more = new TreeMap<>(nextByLast);
        more.put(head, Math.max(after(head) + NARROWEST, epochMillis << TIME_SHIFT));
        return new Gaps(more);
    }

    /** Returns the position that follows an event's, or 0. */
    public long after(long position) {
        return nextByLast.getOrDefault(position, position + 1);
    }

    /** Returns the position before an event's; 0 before the first. */
    public long before(long position) {
        return lastByNext.getOrDefault(position, position - 1);
    }

    /** Returns whether a log with this head has an event at a position. */
    public boolean hasEventAt(Position position, long head) {
        return position.minor() == 0
                && position.major() >= 1
                && position.major() <= head
                && !isSkipped(position.major());
    }

    public boolean isSkipped(long position) {
        Map.Entry<Long, Long> gap = nextByLast.lowerEntry(position);
        return gap != null && position < gap.getValue();
    }

    /** Counts the events after a position, in a log with this head. */
    public long countAfter(long position, long head) {
        if (position >= head) {
            return 0;
        }
        long count = head - position;
        for (Map.Entry<Long, Long> gap :
                lastByNext.subMap(position, false, head, true).entrySet()) {
            count -= gap.getKey() - 1 - Math.max(position, gap.getValue());
        }
        return count;
    }
}

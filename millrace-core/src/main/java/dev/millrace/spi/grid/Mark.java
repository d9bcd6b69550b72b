package dev.millrace.spi.grid;

import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one grid partition knows of its own contents. A stored checkpoint cannot say this: the grid may have lost a
 * member, or sat on the other side of a split.
 *
 * @param token random, and planted when the partition began to load. Writers show it, so that what they learnt of a
 *     partition that has since been lost cannot vouch for its successor
 * @param loaded whether the load has finished
 * @param watermark every event up to here is reflected in the entries
 * @param ticket the last ticket given out. A collection's entries have no revision of their own, so each read of the
 *     store first takes a ticket, and the read that began last wins
 * @param floor no entry with a lower revision is admitted, so entries below it can be forgotten safely
 * @param mayReflect no entry reflects an event after this; writers raise it before they write
 */
public record Mark(long token, boolean loaded, Position watermark, long ticket, long floor, Position mayReflect) {
    /** Of a partition whose map has left the grid. It holds nothing, admits nothing and is not to be loaded. */
    public static final Mark EVICTED = new Mark(0, false, Position.START, 0, Long.MAX_VALUE, Position.START);

    public boolean isEvicted() {
        return floor == Long.MAX_VALUE;
    }

    /** Returns whether a partition with this mark, if any, may answer a read that needs the position. */
    public static boolean covers(@Nullable Mark mark, Position atLeast) {
        return mark != null && mark.loaded && !atLeast.isAfter(mark.watermark);
    }

    /** Returns whether a partition with this mark, if any, takes a write. */
    public static boolean admits(@Nullable Mark mark, long token, Revision revision) {
        return mark != null && !mark.isEvicted() && mark.token == token && revision.value() >= mark.floor;
    }

    /** Returns the tokens of the partitions that take writes. */
    public static Map<Integer, Long> tokensOf(Map<Integer, Mark> marks) {
        return marks.entrySet().stream()
                .filter(each -> !each.getValue().isEvicted())
                .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().token));
    }
}

package dev.millrace.log;

import dev.millrace.internal.limit.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Which page to read.
 *
 * @param <P> {@link Version} within a stream, {@link Position} in the whole log
 * @param from inclusive; null for the start going forward, and for the end going backward
 */
public record Range<P>(Direction direction, @Nullable P from, int limit) {
    public Range {
        Limits.checkPageItems(limit);
    }

    public static <P> Range<P> forward() {
        return new Range<>(Direction.FORWARD, null, Limits.DEFAULT_PAGE_ITEMS);
    }

    public static <P> Range<P> forward(P from) {
        return new Range<>(Direction.FORWARD, from, Limits.DEFAULT_PAGE_ITEMS);
    }

    public static <P> Range<P> backward() {
        return new Range<>(Direction.BACKWARD, null, Limits.DEFAULT_PAGE_ITEMS);
    }

    public static <P> Range<P> backward(P from) {
        return new Range<>(Direction.BACKWARD, from, Limits.DEFAULT_PAGE_ITEMS);
    }

    public Range<P> limit(int limit) {
        return new Range<>(direction, from, limit);
    }
}

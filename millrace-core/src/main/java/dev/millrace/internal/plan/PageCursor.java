package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a page ended. The next page holds what sorts after it, so paging needs no state on any server.
 *
 * @param value the last document's {@linkplain SortOrder sort value}
 */
public record PageCursor(@Nullable Object value, String key) {
    /**
     * Returns opaque text that is safe in a URL.
     *
     * @param ordering any text that tells this order from all others, such as {@code "search by " + order.id()}
     */
    public String encode(String ordering) {
        return CursorSeal.seal(ordering, write(new ValueWriter()).toBytes());
    }

    /**
     * Reads what {@link #encode} gave for the same ordering.
     *
     * @param types for each sort key, the class of its part of the value, unless that is null
     * @throws MillraceException {@code invalid_query} if the text is damaged or belongs to another ordering
     */
    public static PageCursor decode(String text, String ordering, List<? extends Class<?>> types) {
        return CursorSeal.open(text, ordering, PageCursor::read)
                .filter(cursor -> cursor.fits(types))
                .orElseThrow(PageCursor::refusal);
    }

    /** Returns the order of documents' positions: by value, and then by ascending key. */
    public static Comparator<PageCursor> comparator(SortOrder order) {
        return (left, right) -> {
            int byValue = order.compare(left.value, right.value);
            return byValue != 0 ? byValue : ValueOrder.compare(left.key, right.key);
        };
    }

    static PageCursor read(ValueReader in) {
        return new PageCursor(in.value(), in.text());
    }

    ValueWriter write(ValueWriter out) {
        return out.value(value).value(key);
    }

    private boolean fits(List<? extends Class<?>> types) {
        List<?> parts =
                types.size() > 1 && value instanceof List<?> several ? several : Collections.singletonList(value);
        return parts.size() == types.size()
                && IntStream.range(0, types.size())
                        .allMatch(i -> parts.get(i) == null || types.get(i).isInstance(parts.get(i)));
    }

    private static MillraceException refusal() {
        return QueryErrors.invalid(
                "the cursor is damaged or belongs to another order or search; pass it on as the page before gave"
                        + " it, with the same order and words, or leave it out to start again");
    }
}

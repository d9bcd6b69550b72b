package dev.millrace.query;

import dev.millrace.limit.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which documents to return, and in what order.
 *
 * @param condition an SQL condition over declared fields; null for all documents
 * @param parameters the values of the condition's {@code ?} marks
 * @param order {@code field} or {@code field desc}; null for the order of keys, or in a search for the best first
 * @param cursor from the page before; null for the first page
 */
public record Query(
        @Nullable String condition,
        List<@Nullable Object> parameters,
        @Nullable String order,
        int limit,
        @Nullable String cursor) {
    public Query {
        parameters = Collections.unmodifiableList(new ArrayList<>(parameters));
        Limits.checkPageItems(limit);
    }

    public static Query all() {
        return new Query(null, List.of(), null, Limits.DEFAULT_PAGE_ITEMS, null);
    }

    /** Filters by an SQL condition such as {@code customer = ? AND paid > 10}. */
    public static Query where(String condition, @Nullable Object... parameters) {
        return new Query(condition, Arrays.asList(parameters), null, Limits.DEFAULT_PAGE_ITEMS, null);
    }

    public Query orderBy(String order) {
        return new Query(condition, parameters, order, limit, cursor);
    }

    public Query limit(int limit) {
        return new Query(condition, parameters, order, limit, cursor);
    }

    /** Goes on where a page ended. */
    public Query cursor(@Nullable String cursor) {
        return new Query(condition, parameters, order, limit, cursor);
    }
}

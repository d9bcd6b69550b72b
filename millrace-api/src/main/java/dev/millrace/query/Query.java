package dev.millrace.query;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import dev.millrace.internal.limit.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which documents to return, and in what order. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Query {
    private final @Nullable String condition;
    private final List<@Nullable Object> parameters;
    private final @Nullable String order;
    private final int limit;
    private final @Nullable String cursor;

    public Query(
            @JsonProperty("condition") @Nullable String condition,
            @JsonProperty("parameters") List<@Nullable Object> parameters,
            @JsonProperty("order") @Nullable String order,
            @JsonProperty("limit") int limit,
            @JsonProperty("cursor") @Nullable String cursor) {
        Limits.checkPageItems(limit);
        this.condition = condition;
        this.parameters = Collections.unmodifiableList(new ArrayList<>(parameters));
        this.order = order;
        this.limit = limit;
        this.cursor = cursor;
    }

    /** An SQL condition over declared fields; null for all documents. */
    public @Nullable String condition() {
        return condition;
    }

    /** The values of the condition's {@code ?} marks. */
    public List<@Nullable Object> parameters() {
        return parameters;
    }

    /** Fields such as {@code paid desc nulls last, customer}; null for the order of keys, or in a search for the best first. */
    public @Nullable String order() {
        return order;
    }

    public int limit() {
        return limit;
    }

    /** From the page before; null for the first page. */
    public @Nullable String cursor() {
        return cursor;
    }

    public static Query all() {
        return new Query(null, List.of(), null, Limits.DEFAULT_PAGE_ITEMS, null);
    }

    /** Filters by an SQL condition such as {@code customer = ? AND paid > 10}. */
    public static Query where(String condition, @Nullable Object... parameters) {
        return new Query(condition, Arrays.asList(parameters), null, Limits.DEFAULT_PAGE_ITEMS, null);
    }

    public static Query where(Where condition) {
        return where(condition.condition(), condition.parameters().toArray());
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

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}

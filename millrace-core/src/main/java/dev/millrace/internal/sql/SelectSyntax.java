package dev.millrace.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The syntax tree of a {@code SELECT}.
 *
 * @param sources the one after {@code FROM}, and then those that are joined
 */
public record SelectSyntax(
        boolean explain,
        boolean isDistinct,
        List<SelectItem> items,
        List<Source> sources,
        @Nullable Expression where,
        List<Written> groupBy,
        @Nullable Expression having,
        List<OrderItem> orderBy,
        @Nullable Expression limit,
        @Nullable Expression offset) {
    /** An expression with its text, which names its column. */
    public record Written(Expression expression, String text) {}

    /** One item after {@code SELECT}. */
    public record SelectItem(Written written, @Nullable String alias) {}

    /**
     * A view or collection.
     *
     * @param qualifier what may stand before a field's name: the alias, or else the name
     * @param on null for the first
     */
    public record Source(
            String name,
            String qualifier,
            boolean isLeftJoin,
            @Nullable Expression on) {}

    /** One item after {@code ORDER BY}. In parentheses it is a field before it is an alias, and never a column's number. */
    public record OrderItem(Written written, boolean parenthesized, boolean descending, boolean nullsFirst) {}
}

package dev.millrace.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The syntax tree of a {@code SELECT}.
 *
 * @param qualifier what may stand before a field's name: the source's alias, or else its name
 */
public record SelectSyntax(
        boolean explain,
        List<SelectItem> items,
        String source,
        String qualifier,
        @Nullable Expression where,
        List<Expression> groupBy,
        List<OrderItem> orderBy,
        @Nullable Expression limit) {
    /** One item after {@code SELECT}. */
    public record SelectItem(
            Expression expression, @Nullable String alias) {}

    /** One item after {@code ORDER BY}. In parentheses it is never an alias or a column's number. */
    public record OrderItem(Expression expression, boolean parenthesized, boolean descending) {}
}

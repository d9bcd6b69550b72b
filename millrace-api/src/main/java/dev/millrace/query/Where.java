package dev.millrace.query;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A condition that is put together in code. Values travel as parameters and names are quoted, so neither can be taken for SQL.
 * It is immutable.
 *
 * <pre>{@code
 * Query.where(Where.text("customer").is("ada").and(Where.number("paid").greaterThan(10)))
 * }</pre>
 */
public final class Where {
    private final String sql;
    private final List<@Nullable Object> parameters;

    /** The {@code AND} or {@code OR} that joins its parts; empty for anything else. */
    private final String operator;

    Where(String sql, List<?> parameters, String operator) {
        this.sql = sql;
        this.parameters = Collections.unmodifiableList(new ArrayList<@Nullable Object>(parameters));
        this.operator = operator;
    }

    /** Names a keyword or text field. */
    public static TextOperand text(String field) {
        return new TextOperand(field);
    }

    /** Names the document's key. */
    public static TextOperand key() {
        return text(Field.KEY);
    }

    public static Operand<Number> number(String field) {
        return new Operand<>(field);
    }

    public static Operand<Boolean> bool(String field) {
        return new Operand<>(field);
    }

    public static Operand<Instant> date(String field) {
        return new Operand<>(field);
    }

    /** Names a field whose values are of the application's own type, such as an enum. They are spelt as in documents. */
    public static <T> Operand<T> field(String field, Class<T> type) {
        return new Operand<>(field);
    }

    /** Holds for the documents that a search for this text finds in the mode {@code all}. */
    public static Where match(String text) {
        return new Where("match(?)", List.of(text), "");
    }

    /** Takes a condition in SQL, for what the other methods cannot say. */
    public static Where sql(String condition, @Nullable Object... parameters) {
        // The line ends, in case the condition ends with a comment.
        return new Where("(" + condition + "\n)", Arrays.asList(parameters), "");
    }

    /** Holds if all the conditions do, and so if there are none. */
    public static Where all(Collection<Where> conditions) {
        return join(conditions, "AND", "TRUE");
    }

    /** Holds if any of the conditions does, and so never if there are none. */
    public static Where any(Collection<Where> conditions) {
        return join(conditions, "OR", "FALSE");
    }

    /** As in SQL, neither a comparison nor its negation holds where the field has no value. */
    public static Where not(Where condition) {
        return new Where("NOT (" + condition.sql + ")", condition.parameters, "");
    }

    public Where and(Where other) {
        return all(List.of(this, other));
    }

    public Where or(Where other) {
        return any(List.of(this, other));
    }

    /** Returns the condition with a {@code ?} for each value. It can stand after a statement's {@code WHERE}. */
    public String condition() {
        return sql;
    }

    public List<@Nullable Object> parameters() {
        return parameters;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Where where && sql.equals(where.sql) && parameters.equals(where.parameters);
    }

    @Override
    public int hashCode() {
        return Objects.hash(sql, parameters);
    }

    /** Returns the condition without its values. */
    @Override
    public String toString() {
        return sql;
    }

    private static Where join(Collection<Where> parts, String operator, String ofNone) {
        if (parts.size() < 2) {
            return parts.stream().findFirst().orElseGet(() -> new Where(ofNone, List.of(), ""));
        }
        return new Where(
                parts.stream()
                        .map(part -> part.operator.isEmpty() || part.operator.equals(operator)
                                ? part.sql
                                : "(" + part.sql + ")")
                        .collect(Collectors.joining(" " + operator + " ")),
                parts.stream().flatMap(part -> part.parameters.stream()).toList(),
                operator);
    }
}

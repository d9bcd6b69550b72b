package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.query.QueryErrors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of SQL's syntax tree. Its names are not yet checked against any schema. */
public sealed interface Expression {
    /** Returns the first token, for messages. */
    Token start();

    /** Returns the error for an expression that is well formed, but stands where something else is needed. */
    default MillraceException misplaced(String needed) {
        return QueryErrors.invalid(
                "what begins with " + start().describe() + " is not supported in its place; put " + needed + " there");
    }

    /** The name of a field or an alias. */
    record Identifier(@Override Token start, String name) implements Expression {}

    /** A value as {@link Literals} reads it, whether written out or passed as a parameter. */
    record Literal(@Override Token start, @Nullable Object value) implements Expression {}

    /** The {@code *} of {@code SELECT *} and {@code count(*)}. */
    record Asterisk(@Override Token start) implements Expression {}

    /** A function, named in upper case. */
    record FunctionCall(@Override Token start, String name, Expression argument) implements Expression {}

    /**
     * An operator, such as {@code <=}, {@code AND} or {@code IS NULL}. A negated form such as {@code NOT IN} is a
     * {@code NOT} around the plain one, and the list after {@code IN} is one literal.
     */
    record Operation(@Override Token start, String operator, List<Expression> operands) implements Expression {}
}

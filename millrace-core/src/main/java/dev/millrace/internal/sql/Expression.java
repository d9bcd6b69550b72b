package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.query.QueryErrors;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of SQL's syntax tree. Its names are not yet checked against any schema. */
public sealed interface Expression {
    /** Returns the token by which messages point at it: its operator, or else its first. */
    Token token();

    /** Returns the expressions directly within this one. */
    default List<Expression> operands() {
        return List.of();
    }

    /** Returns the names in it. */
    default Stream<String> names() {
        return this instanceof Identifier id
                ? Stream.of(id.name())
                : operands().stream().flatMap(Expression::names);
    }

    /** Returns the conditions that must all hold for this one to. */
    default List<Expression> conjuncts() {
        return this instanceof Operation and && and.operator().equals("AND")
                ? operands().stream()
                        .flatMap(operand -> operand.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** Returns the error for an expression that is well formed, but stands where something else is needed. */
    default MillraceException misplaced(String needed) {
        return QueryErrors.invalid(token().describe() + " does not fit its place; put " + needed + " there");
    }

    /** The name of a field, a property or an alias. */
    record Identifier(@Override Token token, String name) implements Expression {
        public boolean isQuoted() {
            return token.end() - token.offset() > name.length();
        }
    }

    /** A value as {@link Literals} reads it, whether written out or passed as a parameter. */
    record Literal(@Override Token token, @Nullable Object value) implements Expression {}

    /** The {@code *} of {@code SELECT *}, {@code SELECT o.*} and {@code count(*)}. */
    record Asterisk(@Override Token token, @Nullable String qualifier) implements Expression {}

    /** A function, named in upper case. Only an aggregate may have {@code DISTINCT} or {@code FILTER}. */
    record FunctionCall(
            @Override Token token,
            String name,
            List<Expression> arguments,
            boolean isDistinct,
            @Nullable Expression filter)
            implements Expression {
        @Override
        public List<Expression> operands() {
            return Stream.concat(arguments.stream(), Stream.ofNullable(filter)).toList();
        }
    }

    /**
     * An operator, such as {@code <=}, {@code AND} or {@code IS NULL}. A negated form such as {@code NOT IN} is a
     * {@code NOT} around the plain one.
     */
    record Operation(
            @Override Token token,
            String operator,
            @Override List<Expression> operands) implements Expression {}
}

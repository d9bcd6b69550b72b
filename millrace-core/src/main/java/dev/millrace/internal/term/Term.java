package dev.millrace.internal.term;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression whose names are resolved and whose types are checked. Equal terms have equal values. */
public sealed interface Term {
    ValueType type();

    /** Returns the terms directly within this one. */
    default List<Term> arguments() {
        return List.of();
    }

    /** Returns this term and all within it. */
    default List<Term> all() {
        var all = new ArrayList<Term>(List.of(this));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(all.get(i).arguments());
        }
        return all;
    }

    /** Returns the fields that it reads, each once. */
    default List<Field> fields() {
        return all().stream()
                .flatMap(term -> term instanceof Column column ? Stream.of(column.field()) : Stream.empty())
                .distinct()
                .toList();
    }

    record Constant(@Nullable Object value, @Override ValueType type) implements Term {}

    /** A declared field, or the key. */
    record Column(Field field) implements Term {
        @Override
        public ValueType type() {
            return ValueType.of(field.type());
        }
    }

    /** A part of the document that no field declares. It can only be selected, and its value is its JSON text. */
    record Property(String path) implements Term {
        @Override
        public ValueType type() {
            return ValueType.TEXT;
        }
    }

    /** A function or an operator, named in upper case. {@link Calls} makes it. */
    record Call(
            String name,
            @Override List<Term> arguments,
            @Override ValueType type) implements Term {}

    /** An aggregate of the rows of a group that pass a filter. {@code count(*)} counts the keys. */
    record Aggregation(Aggregate function, Term argument, boolean isDistinct, Condition filter) implements Term {
        @Override
        public ValueType type() {
            return switch (function) {
                case COUNT -> ValueType.INTEGER;
                case AVG -> ValueType.NUMBER;
                case SUM, MIN, MAX -> argument.type();
            };
        }

        @Override
        public List<Term> arguments() {
            return List.of(argument);
        }
    }
}

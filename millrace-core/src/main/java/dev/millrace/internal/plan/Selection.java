package dev.millrace.internal.plan;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The part that all plans share, and its binary form: which fields there are, and which rows count. */
record Selection(Schema schema, Condition where) {
    private static final int AND = 0;
    private static final int OR = 1;
    private static final int NOT = 2;
    private static final int EXISTS = 3;
    private static final int IN = 4;
    private static final int BETWEEN = 5;
    private static final int LIKE = 6;

    Predicate<QueryRow> matcher() {
        return Conditions.matcher(schema, where);
    }

    void write(ValueWriter out) {
        out.each(
                schema.fields(),
                field -> out.value(field.name()).value(field.type().name()).value(field.hasIndex()));
        write(out, where);
    }

    static Selection read(ValueReader in) {
        var schema = new Schema(in.each(() -> new Field(in.text(), Field.Type.valueOf(in.text()), in.flag())));
        return new Selection(schema, read(in, schema));
    }

    private static void write(ValueWriter out, Condition condition) {
        if (condition instanceof Condition.And and) {
            out.count(AND).each(and.parts(), part -> write(out, part));
        } else if (condition instanceof Condition.Or or) {
            out.count(OR).each(or.parts(), part -> write(out, part));
        } else if (condition instanceof Condition.Not not) {
            write(out.count(NOT), not.part());
        } else if (condition instanceof Condition.Exists exists) {
            out.count(EXISTS).value(exists.field().name());
        } else if (condition instanceof Condition.In in) {
            out.count(IN).value(in.field().name()).value(in.values());
        } else if (condition instanceof Condition.Between range) {
            out.count(BETWEEN).value(range.field().name());
            writeBound(out, range.lower());
            writeBound(out, range.upper());
        } else if (condition instanceof Condition.Like like) {
            out.count(LIKE).value(like.field().name()).value(like.pattern());
        }
    }

    private static Condition read(ValueReader in, Schema schema) {
        return switch ((int) in.count()) {
            case AND -> new Condition.And(in.each(() -> read(in, schema)));
            case OR -> new Condition.Or(in.each(() -> read(in, schema)));
            case NOT -> new Condition.Not(read(in, schema));
            case EXISTS -> new Condition.Exists(schema.field(in.text()));
            case IN -> new Condition.In(schema.field(in.text()), in.values());
            case BETWEEN -> new Condition.Between(schema.field(in.text()), readBound(in), readBound(in));
            case LIKE -> new Condition.Like(schema.field(in.text()), in.text());
            default -> throw new IllegalArgumentException("the plan is damaged");
        };
    }

    private static void writeBound(ValueWriter out, Condition.@Nullable Bound bound) {
        if (bound == null) {
            out.value(null);
        } else {
            out.value(bound.value()).value(bound.inclusive());
        }
    }

    private static Condition.@Nullable Bound readBound(ValueReader in) {
        Object value = in.value();
        return value == null ? null : new Condition.Bound(value, in.flag());
    }
}

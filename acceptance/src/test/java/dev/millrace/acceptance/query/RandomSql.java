package dev.millrace.acceptance.query;

import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seeded random condition with a statement around it, in SQL that PostgreSQL reads too. */
final class RandomSql {
    private static final List<String> OPERATORS = List.of("=", "=", "<>", "!=", "<", "<=", ">", ">=");
    private static final List<String> PATTERN_PIECES =
            List.of("%", "%", "_", "a", "b", "😀", "'", "*", "?", "\\%", "\\_", "\\\\");

    private final Things things;
    private final Random random;
    private final List<Field> fields;
    private final List<Object> parameters = new ArrayList<>();
    private final String condition;
    private final List<String> outputs = new ArrayList<>();
    private final List<String> groups = new ArrayList<>();
    private final List<String> sorts = new ArrayList<>();
    private final List<String> tieBreakers = new ArrayList<>();
    private final int limit;

    RandomSql(Things things, List<Field> declared) {
        this.things = things;
        this.random = things.random;
        this.fields = Stream.concat(declared.stream(), Stream.of(Schema.KEY)).toList();
        this.condition = condition(random.nextInt(4));
        this.limit = random.nextBoolean() ? 1_000 : random.nextInt(20);
        if (random.nextBoolean()) {
            outputs.add("__key");
            repeat(3, () -> outputs.add(name(field())));
            repeat(2, () -> sorts.add(name(field()) + direction()));
            tieBreakers.add("__key");
        } else {
            repeat(2, () -> groups.add(name(field())));
            outputs.addAll(groups);
            outputs.add("count(*)");
            repeat(3, () -> outputs.add(aggregate()));
            // PostgreSQL keeps fewer digits of an average, so ties in one may differ.
            List<String> exact =
                    outputs.stream().filter(output -> !output.startsWith("avg")).toList();
            repeat(2, () -> sorts.add(things.oneOf(exact) + direction()));
            tieBreakers.addAll(groups);
        }
    }

    List<Object> parameters() {
        return parameters;
    }

    /** Returns the condition as a query, in some order and with small pages. */
    Query query() {
        return Query.where(condition, parameters.toArray())
                .orderBy(Stream.generate(() -> field().name() + direction() + nulls())
                        .limit(random.nextInt(1, 4))
                        .collect(Collectors.joining(", ")))
                .limit(random.nextInt(20, 200));
    }

    String statement(String source) {
        return statement(source, sorts);
    }

    /** Spells out the order that Millrace gives to ties by itself. */
    String totallyOrdered(String source) {
        return statement(
                source, Stream.concat(sorts.stream(), tieBreakers.stream()).toList());
    }

    @Override
    public String toString() {
        return statement("things") + " with " + parameters;
    }

    private String statement(String source, List<String> order) {
        return clause("SELECT ", outputs) + " FROM " + source + " WHERE " + condition + clause(" GROUP BY ", groups)
                + clause(" ORDER BY ", order) + " LIMIT " + limit;
    }

    private String condition(int depth) {
        if (depth == 0) {
            return test(field());
        }
        return switch (random.nextInt(5)) {
            case 0 -> "NOT (" + condition(depth - 1) + ")";
            case 1 -> "(" + condition(depth - 1) + ")" + things.oneOf(List.of("", "", " IS NOT TRUE", " IS FALSE"));
            case 2 -> not() + condition(depth - 1) + " AND " + condition(depth - 1);
            default -> condition(depth - 1) + " OR " + not() + condition(depth - 1);
        };
    }

    private String test(Field field) {
        String name = name(field) + " ";
        boolean text = field.type() == Field.Type.KEYWORD || field.type() == Field.Type.TEXT;
        return switch (random.nextInt(text ? 10 : 8)) {
            case 0 -> name + "IS " + not() + "NULL";
            case 1 -> name + not() + "IN (" + value(field) + ", " + value(field) + ", " + value(field) + ")";
            case 2 -> name + not() + "BETWEEN " + value(field) + " AND " + value(field);
            case 3 -> value(field) + " " + things.oneOf(OPERATORS) + " " + name;
            case 4 -> name + "= " + value(field) + " AND " + name + things.oneOf(OPERATORS) + " " + value(field);
            case 8, 9 ->
                name + not() + "LIKE "
                        + spell(Stream.generate(() -> things.oneOf(PATTERN_PIECES))
                                .limit(random.nextInt(4))
                                .collect(Collectors.joining()));
            default -> name + things.oneOf(OPERATORS) + " " + value(field);
        };
    }

    private String aggregate() {
        Field field = field();
        List<String> functions = switch (field.type()) {
            case NUMBER -> List.of("count", "sum", "sum", "avg", "avg", "min", "max");
            case BOOLEAN -> List.of("count");
            default -> List.of("count", "min", "max");
        };
        return things.oneOf(functions) + "(" + name(field) + ")";
    }

    private String value(Field field) {
        if (random.nextInt(15) == 0) {
            return "NULL";
        }
        return spell(
                field.equals(Schema.KEY) ? things.oneOf(List.copyOf(things.documents.keySet())) : things.value(field));
    }

    private String spell(Object value) {
        if (random.nextBoolean()) {
            parameters.add(value);
            return "?";
        }
        if (value instanceof OffsetDateTime time) {
            return "'" + time.toInstant() + "'";
        }
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : value.toString();
    }

    private Field field() {
        return things.oneOf(fields);
    }

    private String not() {
        return random.nextInt(4) == 0 ? "NOT " : "";
    }

    private String direction() {
        return things.oneOf(List.of("", " ASC", " DESC", " DESC"));
    }

    private String nulls() {
        return things.oneOf(List.of("", "", " NULLS FIRST", " NULLS LAST"));
    }

    private void repeat(int atMost, Runnable step) {
        IntStream.range(0, random.nextInt(atMost + 1)).forEach(each -> step.run());
    }

    private static String name(Field field) {
        return field.name().contains(".") ? '"' + field.name() + '"' : field.name();
    }

    private static String clause(String keywords, List<String> parts) {
        return parts.isEmpty() ? "" : keywords + String.join(", ", parts);
    }
}

package dev.millrace.acceptance.query;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Scalars;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded random expressions of each type, which PostgreSQL reads too. Each names a field, and none can fail on a row. */
final class RandomTerms {
    private static final List<String> UNITS =
            List.of("millisecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year", "decade");
    private static final List<String> NUMBER = List.of(
            "(<n> + <n>)",
            "(<n> - <number>)",
            "(<n> * <n>)",
            "<n> * <number> -<i>",
            "(<n> / nullif(<n>, 0))",
            "(<n> / 3)",
            "(<n> % nullif(<n>, 0))",
            "(- <n>)",
            "abs(<n>)",
            "round((<n>)::numeric)",
            "round((<n>)::numeric, <i>)",
            "trunc((<n>)::numeric, <i>)",
            "floor((<n>)::numeric)",
            "ceil(CAST(<n> AS numeric))",
            "coalesce(<n>, <n>, <number>)",
            "greatest(<n>, <number>)",
            "least(<n>, <n>)",
            "length(<s>)",
            "(length(<s>) / 2)",
            "strpos(<s>, <text>)",
            "extract(<part> FROM <t>)",
            "CASE WHEN <b> THEN <n> WHEN <b> THEN <i> END",
            "CASE <s> WHEN <text> THEN 1 ELSE 0 END");
    private static final List<String> TEXT = List.of(
            "lower(<s>)",
            "upper(<s>)",
            "(<s> || <text> || <s>)",
            "(<s> || (<n>))",
            "concat(<s>, <t>, <b>)",
            "trim(<s>, <text>)",
            "rtrim(<s>)",
            "substr(<s>, <i>)",
            "substring(<s> FROM <i> FOR 2)",
            "left(<s>, <i>)",
            "right(<s>, <i>)",
            "replace(<s>, <text>, <text>)",
            "split_part(<s>, <text>, 2)",
            "split_part(<s>, <s>, -1)",
            "coalesce(<s>, <text>)",
            "nullif(<s>, <s>)",
            "greatest(<s>, <s>)",
            "CASE WHEN <b> THEN <s> ELSE <s> END");
    private static final List<String> TIME = List.of(
            "date_trunc('<unit>', <t>)",
            "date_trunc('<unit>', <t>, 'America/St_Johns')",
            "(<t> + INTERVAL '1 year -1 month')",
            "(<t> - INTERVAL '1.5 days 2 seconds')",
            "coalesce(<t>, <t>, '2020-02-29')",
            "least(<t>, <t>)");
    private static final List<String> BOOLEAN = List.of(
            "(<n> <op> <n>)",
            "(<n> <op> <number>)",
            "(<s> <op> <s>)",
            "(<s> <op> <text>)",
            "(<t> <op> <t>)",
            "(<s> ILIKE <pattern>)",
            "(<s> NOT ILIKE <pattern>)",
            "(<s> LIKE <pattern>)",
            "(<n> BETWEEN <number> AND <n>)",
            "(<s> IN (<text>, <text>, <s>))",
            "(<n> NOT IN (<i>, NULL, <number>))",
            "(<s> IS DISTINCT FROM <s>)",
            "(<n> IS NULL)",
            "(<b> AND NOT <b>)",
            "(<b> OR <b>)",
            "(<b> IS NOT FALSE)",
            "starts_with(<s>, <text>)",
            "coalesce(<b>, FALSE)");
    private static final Pattern HOLE = Pattern.compile("<([a-z]+)>");

    private final Things things;
    private final List<Named> fields;

    /** A field, and how a statement names it. */
    record Named(String name, Field field) {}

    RandomTerms(Things things, List<Named> fields) {
        this.things = things;
        this.fields = fields;
    }

    String term(Field.Type type, int depth) {
        if (depth <= 0) {
            return things.oneOf(fields.stream()
                            .filter(each -> Scalars.classOf(each.field().type()) == Scalars.classOf(type))
                            .toList())
                    .name();
        }
        String form = things.oneOf(
                switch (type) {
                    case KEYWORD, TEXT -> TEXT;
                    case NUMBER -> NUMBER;
                    case BOOLEAN -> BOOLEAN;
                    case DATE -> TIME;
                });
        return HOLE.matcher(form)
                .replaceAll(hole -> Matcher.quoteReplacement(fill(hole.group(1), things.random.nextInt(depth))));
    }

    private String fill(String hole, int depth) {
        return switch (hole) {
            case "n" -> term(Field.Type.NUMBER, depth);
            case "s" -> term(Field.Type.KEYWORD, depth);
            case "t" -> term(Field.Type.DATE, depth);
            case "b" -> term(Field.Type.BOOLEAN, depth);
            case "i" -> " " + things.random.nextInt(-2, 4);
            case "number" -> things.oneOf(List.of("0", "5", "2.50", "0.1", "1e3", "7"));
            case "text" -> things.oneOf(List.of("''", "'a'", "'A'", "'b'", "'😀'", "'ab'", "' '"));
            case "pattern" -> things.oneOf(List.of("'A%'", "'%B'", "'É'", "'_'", "'%\\%'", "'a'", "'A_B'", "'%HARA%'"));
            case "op" -> things.oneOf(List.of("=", "<>", "<", "<=", ">", ">="));
            case "unit" -> things.oneOf(UNITS);
            default ->
                things.oneOf(List.of(
                        "epoch", "second", "hour", "day", "dow", "isodow", "doy", "week", "month", "quarter", "year",
                        "isoyear"));
        };
    }
}

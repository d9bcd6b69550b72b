package dev.millrace.testkit.contract;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Documents and conditions over {@link GridFixture#SCHEMA}, made of the values that indexes are apt to get wrong. */
record RandomCases(Random random) {
    private static final List<String> FIELDS = List.of("tag", "size", "at", "open", "note");
    private static final List<String> TEXTS = List.of("''", "'a'", "'ab'", "'b'", "'\uFFFD'", "'😀'");
    private static final List<List<String>> VALUES = List.of(
            TEXTS,
            List.of("-10", "-9.5", "0", "5", "5.0", "10", "9007199254740992", "9007199254740993"),
            List.of(
                    "'1969-12-31T23:59:59.5Z'",
                    "'2020-01-01T00:00:00Z'",
                    "'2020-01-01T01:00:00+01:00'",
                    "'2020-01-01T00:00:00.001Z'"),
            List.of("true", "false"),
            TEXTS);

    /** Answers a condition with no grid at all. */
    static List<String> passing(List<GridEntry> entries, String condition) {
        Tally<Documents<Json>> tally = QueryPlans.page(
                        GridFixture.SCHEMA, Query.where(condition).limit(Limits.PAGE_ITEMS))
                .tally();
        entries.forEach(entry -> tally.add(QueryRow.of(GridFixture.SCHEMA, entry.key(), entry.body())));
        return tally.result().documents().stream().map(Keyed::key).toList();
    }

    List<GridEntry> entries(long revision) {
        return IntStream.range(0, 150)
                .mapToObj(i -> GridFixture.present("k" + i, revision, document()))
                .toList();
    }

    String condition(int depth) {
        int field = random.nextInt(FIELDS.size());
        String name = FIELDS.get(field);
        return switch (random.nextInt(depth == 0 ? 5 : 10)) {
            case 0, 1 -> name + pick(List.of(" = ", " != ", " < ", " <= ", " > ", " >= ")) + value(field);
            case 2 -> name + " IN (" + value(field) + ", " + value(field) + ")";
            case 3 -> name + " BETWEEN " + value(field) + " AND " + value(field);
            case 4 -> "__key IN ('k" + random.nextInt(3) + "', 'k" + random.nextInt(3) + "')";
            case 5, 6 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
            case 7, 8 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
            default -> "NOT (" + condition(depth - 1) + ")";
        };
    }

    private String document() {
        var members = new StringJoiner(",", "{", "}");
        for (int field = 0; field < FIELDS.size(); field++) {
            String value = pick(
                    List.of("null", "[]", value(field), value(field), "[" + value(field) + "," + value(field) + "]"));
            if (random.nextInt(8) > 0) {
                members.add("'" + FIELDS.get(field) + "':" + value);
            }
        }
        return members.toString().replace('\'', '"');
    }

    private String value(int field) {
        return pick(VALUES.get(field));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

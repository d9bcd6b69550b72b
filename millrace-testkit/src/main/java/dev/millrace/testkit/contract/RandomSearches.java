package dev.millrace.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.millrace.document.Document;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.view.SearchOptions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up documents and queries from a few hard values, so that they often meet, and works out the right answers. */
final class RandomSearches {
    private static final String LONG = "é".repeat(20_000);
    private static final List<Object> TEXTS = List.of(
            "", "a", "A", "ab", "a b", "a%", "a_", "a*", "a?", "a\\", "a\0b", "b", "é", "e\u0301", "\uFFFD", "😀",
            "😀a");
    private static final List<Object> LONG_TEXTS = List.of(LONG, LONG + "a", LONG + "b", LONG.substring(12_000));
    private static final List<Object> NUMBERS = Stream.of(
                    "0",
                    "-0.0",
                    "5",
                    "5.0",
                    "-5",
                    "-50",
                    "0.1",
                    "1e400",
                    "-1e-400",
                    "9007199254740992",
                    "9007199254740993",
                    "1234567890123456789.012345678901234567890",
                    "1234567890123456789.012345678901234567891")
            .<Object>map(BigDecimal::new)
            .toList();
    private static final List<Object> DATES = List.of(
            "2024-03-01",
            "2024-03-01T01:00:00+01:00",
            "2024-03-01T01:00:00.000+0100",
            "2024-03-01T00:00:00.000000001Z",
            "2024-03-01T00:00:00.000000002Z",
            "1969-12-31T23:59:59.5Z",
            "0001-01-01",
            "9999-12-31T23:59:59Z",
            1_709_251_200_000L);
    private static final List<Object> MISFITS = List.of("so-so", true, 1.5, Map.of("x", 1), List.of());
    private static final List<String> PATTERNS = List.of(
            "",
            "%",
            "_",
            "__",
            "a%",
            "%a",
            "%b%",
            "a*",
            "a?",
            "a\\%",
            "a\\_",
            "a\\\\",
            "a_b",
            "é%b",
            "%é" + "_".repeat(30),
            "é".repeat(900) + "%");

    private final Random random;
    private final Schema schema;
    private final List<Field> fields;

    RandomSearches(long seed, Schema schema) {
        this.random = new Random(seed);
        this.schema = schema;
        this.fields =
                Stream.concat(schema.fields().stream(), Stream.of(Schema.KEY)).toList();
    }

    Document document(int number) {
        var members = new LinkedHashMap<String, @Nullable Object>();
        for (Field field : schema.fields()) {
            Object value = switch (random.nextInt(10)) {
                case 0 -> null;
                case 1 -> pick(MISFITS);
                case 2, 3 -> Arrays.asList(value(field), null, List.of(value(field)), pick(MISFITS));
                default -> value(field);
            };
            String[] path = field.name().split("\\.", 2);
            if (random.nextInt(8) > 0) {
                members.put(path[0], path.length == 1 ? value : List.of(Collections.singletonMap(path[1], value)));
            }
        }
        return IndexFixture.present(pick(List.of("a", "A", "é", "\uFFFD", "😀")) + number, 1, Json.of(members));
    }

    Query query() {
        var parameters = new ArrayList<@Nullable Object>();
        String condition = condition(random.nextInt(4), parameters);
        String order = Stream.generate(() -> pick(fields).name()
                        + pick(List.of("", " desc"))
                        + pick(List.of("", "", " nulls first", " nulls last")))
                .limit(random.nextInt(1, 4))
                .collect(Collectors.joining(", "));
        return new Query(condition, parameters, order, pick(List.of(7, 30, 100)), null);
    }

    /** Returns the keys that core's own evaluation gives, which is the grid's. */
    List<String> answer(List<Document> documents, Query query) {
        SortOrder order = SortOrder.parse(schema, requireNonNull(query.order()));
        Function<QueryRow, @Nullable Object> value = order.reader(schema);
        Comparator<QueryRow> byValue = (left, right) -> order.compare(value.apply(left), value.apply(right));
        return documents.stream()
                .map(document -> QueryRow.of(schema, document.key(), document.body()))
                .filter(Conditions.matcher(schema, ConditionBinder.parse(schema, SearchOptions.DEFAULT, query)))
                .sorted(byValue.thenComparing(QueryRow::key, ValueOrder::compare))
                .map(QueryRow::key)
                .toList();
    }

    private String condition(int depth, List<@Nullable Object> parameters) {
        if (depth > 0) {
            String first = "(" + condition(depth - 1, parameters) + ")";
            return random.nextInt(3) == 0
                    ? "NOT " + first
                    : first + pick(List.of(" AND (", " OR (")) + condition(depth - 1, parameters) + ")";
        }
        Field field = pick(fields);
        String name = "\"" + field.name() + "\" ";
        if (TEXTS.equals(values(field)) && random.nextInt(3) == 0) {
            parameters.add(pick(PATTERNS));
            return name + pick(List.of("LIKE ?", "NOT LIKE ?")) + " ESCAPE '\\'";
        }
        String test = pick(List.of(
                "= ?",
                "<> ?",
                "< ?",
                "<= ?",
                "> ?",
                ">= ?",
                "IN (?, ?)",
                "NOT IN (?, ?)",
                "BETWEEN ? AND ?",
                "IS NULL",
                "IS NOT NULL"));
        test.chars().filter(c -> c == '?').forEach(mark -> parameters.add(value(field)));
        return name + test;
    }

    private Object value(Field field) {
        return pick(TEXTS.equals(values(field)) && random.nextInt(12) == 0 ? LONG_TEXTS : values(field));
    }

    private static List<Object> values(Field field) {
        return switch (field.type()) {
            case KEYWORD, TEXT -> TEXTS;
            case NUMBER -> NUMBERS;
            case BOOLEAN -> List.of(true, false, "true");
            case DATE -> DATES;
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

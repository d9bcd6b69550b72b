package dev.millrace.acceptance.query;

import dev.millrace.acceptance.query.RandomTerms.Named;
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
    private final List<Field> declared;
    private final List<Named> fields;
    private final RandomTerms terms;
    private final List<Object> parameters = new ArrayList<>();
    private final String condition;
    private final List<String> outputs = new ArrayList<>();
    private final List<String> groups = new ArrayList<>();
    private final List<String> sorts = new ArrayList<>();
    private final List<String> tieBreakers = new ArrayList<>();
    private final List<String> having = new ArrayList<>();
    private final boolean isDistinct;

    /** What follows the first source's name, with %s for the name again; empty if there is no join. */
    private final String joins;

    private final String limit;

    RandomSql(Things things, List<Field> declared) {
        this(things, declared, things.oneOf(List.of(0, 0, 0, 0, 1, 2)));
    }

    private RandomSql(Things things, List<Field> declared, int joined) {
        this.things = things;
        this.random = things.random;
        this.declared = declared;
        this.fields =
                named(joined == 0 ? List.of("") : List.of("t.", "u.", "v.").subList(0, joined + 1));
        this.terms = new RandomTerms(things, fields);
        this.joins = joined == 0
                ? ""
                : " t" + join("t", "u") + (joined == 1 ? "" : join(things.oneOf(List.of("t", "u")), "v"));
        this.condition = condition(random.nextInt(4));
        this.limit = " LIMIT " + (random.nextBoolean() ? 1_000 : random.nextInt(20))
                + (random.nextInt(3) == 0 ? " OFFSET " + random.nextInt(8) : "");
        this.isDistinct = random.nextInt(5) == 0;
        if (random.nextBoolean()) {
            chooseRows(joined == 0 ? "__key" : "t.__key");
        } else {
            chooseGroups();
        }
        if (isDistinct) {
            sorts.clear();
            repeat(2, () -> sorts.add(things.oneOf(outputs) + direction() + nulls()));
            tieBreakers.clear();
            tieBreakers.addAll(outputs);
        }
    }

    List<Object> parameters() {
        return parameters;
    }

    /** Returns the condition as a query, in some order and with small pages. */
    Query query() {
        if (!joins.isEmpty()) {
            return new RandomSql(things, declared, 0).query();
        }
        return Query.where(condition, parameters.toArray())
                .orderBy(Stream.generate(() -> field().field().name() + direction() + nulls())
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
        List<String> items = IntStream.range(0, outputs.size())
                .mapToObj(i -> outputs.get(i) + (outputs.get(i).startsWith("avg") ? " AS avg" : " AS c") + i)
                .toList();
        return clause(isDistinct ? "SELECT DISTINCT " : "SELECT ", items) + " FROM " + source
                + joins.replace("%s", source) + " WHERE " + condition + clause(" GROUP BY ", groups)
                + clause(" HAVING ", having) + clause(" ORDER BY ", order) + limit;
    }

    private List<Named> named(List<String> qualifiers) {
        return qualifiers.stream()
                .flatMap(qualifier -> Stream.concat(declared.stream(), Stream.of(Schema.KEY))
                        .map(field -> new Named(qualifier + name(field), field)))
                .toList();
    }

    private String join(String earlier, String joined) {
        String key = things.oneOf(List.of("@.next", "@.next", "lower(@.next)", "@.__key"))
                .replace("@", earlier);
        String more = random.nextInt(3) == 0
                ? " AND " + new RandomTerms(things, named(List.of("t.", joined + "."))).term(Field.Type.BOOLEAN, 1)
                : "";
        return things.oneOf(List.of(" JOIN", " INNER JOIN", " LEFT JOIN", " LEFT OUTER JOIN")) + " %s " + joined
                + " ON " + key + " = " + joined + ".__key" + more;
    }

    private void chooseRows(String key) {
        outputs.add(isDistinct ? term() : key);
        repeat(3, () -> outputs.add(term()));
        repeat(
                3,
                () -> sorts.add((random.nextBoolean()
                                ? things.oneOf(fields.subList(0, declared.size()))
                                        .name()
                                : term())
                        + direction()
                        + nulls()));
        tieBreakers.add(key);
    }

    private void chooseGroups() {
        repeat(2, () -> groups.add(term()));
        outputs.addAll(groups.subList(0, isDistinct ? Math.min(1, groups.size()) : groups.size()));
        outputs.add("count(*)");
        repeat(3, () -> outputs.add(aggregate()));
        // PostgreSQL keeps fewer digits of an average, so ties in one may differ.
        outputs.removeIf(output -> isDistinct && output.startsWith("avg"));
        List<String> exact =
                outputs.stream().filter(output -> !output.startsWith("avg")).toList();
        repeat(2, () -> sorts.add(things.oneOf(exact) + direction() + nulls()));
        String number = terms.term(Field.Type.NUMBER, 0);
        repeat(
                1,
                () -> outputs.add(things.oneOf(List.of(
                                "sum(@) / nullif(count(*), 0)",
                                "count(@) * 100 / (count(*) + 1)",
                                "coalesce(max(@) - min(@), -1)"))
                        .replace("@", number)));
        if (random.nextInt(3) == 0) {
            having.add(things.oneOf(
                            List.of("count(*) > 1", "NOT sum(@) > 5", "count(DISTINCT @) IN (0, 2) OR min(@) IS NULL"))
                    .replace("@", number));
        }
        tieBreakers.addAll(groups);
    }

    private String term() {
        return term(field().field().type());
    }

    private String term(Field.Type type) {
        return terms.term(type, things.oneOf(List.of(0, 0, 1, 2, 3)));
    }

    private String condition(int depth) {
        if (depth == 0) {
            return random.nextInt(4) == 0 ? terms.term(Field.Type.BOOLEAN, random.nextInt(1, 4)) : test(field());
        }
        return switch (random.nextInt(5)) {
            case 0 -> "NOT (" + condition(depth - 1) + ")";
            case 1 -> "(" + condition(depth - 1) + ")" + things.oneOf(List.of("", "", " IS NOT TRUE", " IS FALSE"));
            case 2 -> not() + condition(depth - 1) + " AND " + condition(depth - 1);
            default -> condition(depth - 1) + " OR " + not() + condition(depth - 1);
        };
    }

    private String test(Named named) {
        Field field = named.field();
        String name = named.name() + " ";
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
        Field.Type type = field().field().type();
        List<String> functions = switch (type) {
            case NUMBER -> List.of("count", "sum", "sum", "avg", "avg", "min", "max");
            case BOOLEAN -> List.of("count");
            default -> List.of("count", "min", "max");
        };
        return things.oneOf(functions) + (random.nextInt(3) == 0 ? "(DISTINCT " : "(") + term(type) + ")"
                + (random.nextInt(6) == 0 ? " FILTER (WHERE " + term(Field.Type.BOOLEAN) + ")" : "");
    }

    private String value(Field field) {
        if (random.nextInt(15) == 0) {
            return "NULL";
        }
        return spell(things.value(field));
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

    private Named field() {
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

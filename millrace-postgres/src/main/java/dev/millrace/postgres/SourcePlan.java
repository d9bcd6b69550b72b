package dev.millrace.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.source.Row;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that read one source. The database does the joins and makes the JSON. */
final class SourcePlan {
    /** An array of more rows than this is over the limit of a row whatever they hold, so the server need not build it all. */
    private static final int MOST_CHILDREN = Row.MOST_BYTES / 3 + 1;

    /** The types whose values the feed spells as keys are spelt. */
    private static final Set<String> PLAIN_KEYS = Set.of("int2", "int4", "int8", "uuid", "text", "varchar");

    private final PostgresSource source;
    private final SourceNode root;
    private final String rootAlias;
    private final String keySql;
    private final String allRowsSql;
    private final String whereSql;
    private final String selectSql;

    SourcePlan(PostgresSource source, SourceNode root) {
        this.source = source;
        this.root = root;
        this.rootAlias = SqlNames.quote(root.table().name());
        List<String> key = root.table().key().stream()
                .map(column -> rootAlias + "." + SqlNames.quote(column))
                .toList();
        this.keySql = key.size() == 1
                ? key.get(0) + "::text"
                : key.stream()
                        .map(column -> "to_json(" + column + ")::text")
                        .collect(Collectors.joining(" || ',' || ", "'[' || ", " || ']'"));
        this.allRowsSql = "SELECT " + keySql + " AS k, " + object(root, 0) + "::text AS j FROM "
                + root.table().sql() + " " + rootAlias;
        this.whereSql = source.where == null ? "true" : "(" + source.where + "\n)";
        this.selectSql = allRowsSql + " WHERE " + whereSql;
    }

    PostgresSource source() {
        return source;
    }

    SourceNode root() {
        return root;
    }

    List<TableShape> tables() {
        return root.all().stream().map(SourceNode::table).distinct().toList();
    }

    /** Returns what changes with the definition. */
    String definition() {
        return selectSql;
    }

    /** Returns whether the server's JSON is sure to have no white space and to be shallow, so that it needs no parsing. */
    boolean isCompact() {
        return root.all().stream().flatMap(node -> node.shown().stream()).allMatch(TableShape.Column::isScalar);
    }

    /** Returns whether a changed row's key is just the feed's text of its one column. */
    boolean hasPlainKey() {
        List<String> key = root.table().key();
        TableShape.Column first = root.table().column(key.get(0));
        return key.size() == 1 && PLAIN_KEYS.contains(first.base()) && first.comparesBytes();
    }

    /** Returns a statement that checks the names, types and rights, and reads nothing. */
    String trial() {
        return copy(selectSql + " LIMIT 0");
    }

    /** Returns a statement that gives the key and the JSON of the rows with these values in their primary key. */
    String rowsWith(List<List<String>> keys) {
        return copy(selectSql + " AND " + among(rootAlias, root.table().key(), root, keys) + " OFFSET 0");
    }

    /** As {@link #rowsWith}, but the source's condition is sure to be evaluated for no other row. */
    String onlyRowsWith(List<List<String>> keys) {
        String among = among(rootAlias, root.table().key(), root, keys);
        return copy(allRowsSql + " WHERE " + among + " AND CASE WHEN " + among + " THEN " + whereSql + " END OFFSET 0");
    }

    String rowsAfter(@Nullable List<String> key, int limit) {
        return copy(selectSql + page(key, limit));
    }

    /** Returns a statement that gives keys in order, whether or not their rows meet the source's condition. */
    String keysAfter(@Nullable List<String> key, int limit) {
        return "COPY (SELECT " + keySql + " FROM " + root.table().sql() + " " + rootAlias + " WHERE true"
                + page(key, limit) + ") TO STDOUT (FORMAT binary)";
    }

    private String page(@Nullable List<String> key, int limit) {
        String columns = SqlNames.columns(rootAlias, root.table().key());
        String after = key == null
                ? ""
                : IntStream.range(0, key.size())
                        .mapToObj(i -> SqlNames.literal(key.get(i)) + "::" + typeOf(root, i))
                        .collect(Collectors.joining(", ", " AND (" + columns + ") > (", ")"));
        return after + " ORDER BY " + columns + " LIMIT " + limit;
    }

    /** Returns a statement that gives the keys which values of the primary key stand for, whether or not they have rows. */
    String keysFor(List<List<String>> values) {
        return "COPY (SELECT " + keySql + " FROM (" + typed(root, values) + ") " + rootAlias + "("
                + root.table().key().stream().map(SqlNames::quote).collect(Collectors.joining(", "))
                + ")) TO STDOUT (FORMAT binary)";
    }

    /** Returns a statement that gives the keys of the rows which include, at the end of a path, rows with these watched values. */
    String keysAbove(List<SourceNode> path, List<List<String>> values, int limit) {
        var sql = new StringBuilder(
                "COPY (SELECT DISTINCT " + keySql + " FROM " + root.table().sql() + " " + rootAlias);
        int last = path.size() - 1;
        for (int depth = 1; depth < last; depth++) {
            sql.append(" JOIN ")
                    .append(path.get(depth).table().sql())
                    .append(' ')
                    .append(alias(depth))
                    .append(" ON ")
                    .append(joined(path.get(depth), depth));
        }
        SourceNode changed = path.get(last);
        return sql + " WHERE "
                + among(alias(last - 1), requireNonNull(changed.link()).ownColumns(), changed, values) + " LIMIT "
                + limit + ") TO STDOUT (FORMAT binary)";
    }

    /** A copy arrives row by row, so memory does not depend on the sizes of the rows. One that is too large is not sent. */
    private static String copy(String select) {
        return "COPY (SELECT k, CASE WHEN octet_length(j) <= " + 2 * Row.MOST_BYTES + " THEN j END FROM (" + select
                + ") s) TO STDOUT (FORMAT binary)";
    }

    private String alias(int depth) {
        return depth == 0 ? rootAlias : "\"millrace " + depth + '"';
    }

    private String object(SourceNode node, int depth) {
        var properties = new StringJoiner(", ");
        for (TableShape.Column column : node.shown()) {
            String value = alias(depth) + "." + SqlNames.quote(column.name());
            properties.add(
                    source.zone != null && column.base().equals("timestamp")
                            ? value + " AT TIME ZONE " + SqlNames.literal(source.zone) + " AS "
                                    + SqlNames.quote(column.name())
                            : value);
        }
        node.includes()
                .forEach(include ->
                        properties.add(nested(include, depth + 1) + " AS " + SqlNames.quote(include.property())));
        return "(SELECT row_to_json(\"millrace row\".*) FROM (SELECT " + properties + ") \"millrace row\")";
    }

    private String nested(SourceNode node, int depth) {
        String rows = " FROM " + node.table().sql() + " " + alias(depth) + " WHERE " + joined(node, depth);
        if (node.isJoinTable()) {
            SourceNode far = node.includes().get(0);
            ForeignKey link = requireNonNull(far.link());
            return array(
                    far,
                    depth + 1,
                    " FROM " + far.table().sql() + " " + alias(depth + 1) + " WHERE ("
                            + SqlNames.columns(alias(depth + 1), link.otherColumns()) + ") IN (SELECT "
                            + SqlNames.columns(alias(depth), link.ownColumns()) + rows + ")");
        }
        return node.isMany() ? array(node, depth, rows) : "(SELECT " + object(node, depth) + rows + ")";
    }

    private String array(SourceNode node, int depth, String rows) {
        String object = object(node, depth);
        String order = node.table().key().isEmpty()
                ? object + "::text"
                : SqlNames.columns(alias(depth), node.table().key());
        return "array_to_json(ARRAY(SELECT " + object + rows + " ORDER BY " + order + " LIMIT " + MOST_CHILDREN + "))";
    }

    private String joined(SourceNode node, int depth) {
        ForeignKey link = requireNonNull(node.link());
        return "(" + SqlNames.columns(alias(depth), link.otherColumns()) + ") = ("
                + SqlNames.columns(alias(depth - 1), link.ownColumns()) + ")";
    }

    /** Returns the condition that some columns hold one of the values, which are of a node's watched columns. */
    private static String among(String alias, List<String> columns, SourceNode node, List<List<String>> values) {
        String left = SqlNames.columns(alias, columns);
        return columns.size() == 1 && node.table().column(node.watched().get(0)).isScalar()
                ? left + " = ANY (" + column(values, 0) + "::" + typeOf(node, 0) + "[])"
                : "(" + left + ") IN (" + typed(node, values) + ")";
    }

    private static String typed(SourceNode node, List<List<String>> values) {
        var casts = new StringJoiner(", ");
        var arrays = new StringJoiner(", ");
        var names = new StringJoiner(", ");
        for (int i = 0; i < node.watched().size(); i++) {
            casts.add("v.c" + i + "::" + typeOf(node, i));
            arrays.add(column(values, i) + "::text[]");
            names.add("c" + i);
        }
        return "SELECT " + casts + " FROM unnest(" + arrays + ") v(" + names + ")";
    }

    private static String column(List<List<String>> values, int index) {
        return SqlNames.array(values.stream().map(value -> value.get(index)).toList());
    }

    private static String typeOf(SourceNode node, int index) {
        return node.table().column(node.watched().get(index)).type();
    }
}

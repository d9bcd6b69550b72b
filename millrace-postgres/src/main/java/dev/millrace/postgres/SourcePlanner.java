package dev.millrace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a source's tables in the database's catalog, and the foreign keys between them. */
final class SourcePlanner {
    private final Connection connection;
    private final PostgresSource source;

    private SourcePlanner(Connection connection, PostgresSource source) {
        this.connection = connection;
        this.source = source;
    }

    /** @throws MillraceException {@code invalid_configuration} if a name or a way cannot be found */
    static SourcePlan plan(Connection connection, PostgresSource source) throws SQLException {
        var planner = new SourcePlanner(connection, source);
        List<List<String>> omitted =
                source.omitted.stream().map(SqlNames::parts).toList();
        return new SourcePlan(source, planner.node(planner.root(), null, "", source.includes, omitted));
    }

    private TableShape root() throws SQLException {
        List<String> parts = SqlNames.parts(source.table);
        List<String> schemas = parts.size() == 1
                ? List.of("")
                : SqlNames.meanings(parts.get(0)).stream()
                        .map(schema -> SqlNames.quote(schema) + ".")
                        .toList();
        for (String schema : schemas) {
            for (String name : SqlNames.meanings(parts.get(parts.size() - 1))) {
                long oid = find(schema + SqlNames.quote(name));
                if (oid != 0) {
                    return TableShape.read(connection, oid);
                }
            }
        }
        List<String> tables = Jdbc.rows(
                connection.prepareStatement(
                        "SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')"),
                row -> row.getString(1));
        throw source.refuse(
                "there is no table " + source.table + advice(source.table, tables, "; check the database's name"));
    }

    private long find(String table) throws SQLException {
        try {
            return Jdbc.rows(
                            Jdbc.prepare(connection, "SELECT to_regclass(?)::oid::bigint", table),
                            row -> row.getLong(1))
                    .get(0);
        } catch (SQLException e) {
            if (SqlFailures.state(e).equals("42501")) {
                throw source.refuse("the user may not use the schema of " + source.table
                        + "; grant it USAGE on the schema, and SELECT on the table");
            }
            throw e;
        }
    }

    /** @param omitted paths from this table to the columns that are left out */
    private SourceNode node(
            TableShape table,
            @Nullable ForeignKey link,
            String property,
            List<Include> includes,
            List<List<String>> omitted)
            throws SQLException {
        List<SourceNode> below = new ArrayList<>();
        for (Include include : includes) {
            below.add(include(table, include, omitted));
        }
        List<String> properties = below.stream().map(SourceNode::property).toList();
        Set<String> hidden = new HashSet<>();
        for (List<String> path : omitted) {
            List<String> names = path.size() == 1 ? table.columnNames() : properties;
            String name = SqlNames.choose(path.get(0), names)
                    .orElseThrow(() -> source.refuse("omit names " + path.get(0) + ", but " + table.name()
                            + (path.size() == 1 ? " has no such column" : " includes no such table")
                            + advice(path.get(0), names, "")));
            if (path.size() == 1) {
                hidden.add(name);
            }
        }
        List<TableShape.Column> shown = table.columns().stream()
                .filter(column -> !hidden.contains(column.name()))
                .toList();
        Set<String> taken = shown.stream().map(TableShape.Column::name).collect(Collectors.toSet());
        for (String name : properties) {
            if (!taken.add(name)) {
                throw source.refuse("the rows of " + table.name() + " would have the property " + name
                        + " twice; omit the column, or give the included table another name with `as`");
            }
            if (name.isEmpty() || name.getBytes(UTF_8).length > 63) {
                throw source.refuse("the name after `as` must have 1 to 63 bytes, as a column's must");
            }
        }
        return new SourceNode(table, link, property, false, shown, below);
    }

    private SourceNode include(TableShape above, Include include, List<List<String>> omitted) throws SQLException {
        List<ForeignKey> way = wayTo(above, include);
        ForeignKey last = way.get(way.size() - 1);
        String property = Objects.requireNonNullElse(include.as, last.otherName());
        List<List<String>> own = omitted.stream()
                .filter(path ->
                        path.size() > 1 && SqlNames.meanings(path.get(0)).contains(property))
                .map(path -> path.subList(1, path.size()))
                .toList();
        SourceNode node = node(TableShape.read(connection, last.other()), last, property, include.includes, own);
        return way.size() == 1
                ? node
                : new SourceNode(
                        TableShape.read(connection, way.get(0).other()),
                        way.get(0),
                        property,
                        true,
                        List.of(),
                        List.of(node));
    }

    /** Returns one foreign key, or the two of a join table. */
    private List<ForeignKey> wayTo(TableShape above, Include include) throws SQLException {
        List<String> name = SqlNames.parts(include.table);
        List<ForeignKey> keys = ForeignKey.of(connection, above.oid());
        List<List<ForeignKey>> ways = new ArrayList<>();
        for (ForeignKey key : keys) {
            boolean isWithin = key.other() == above.oid();
            if (key.leadsTo(name)
                    && isVia(include, key.name())
                    && (include.children ? key.isIncoming() : !(isWithin && key.isIncoming()))) {
                ways.add(List.of(key));
            }
        }
        if (ways.isEmpty()) {
            for (ForeignKey in : keys.stream().filter(ForeignKey::isIncoming).toList()) {
                for (ForeignKey out : ForeignKey.of(connection, in.other())) {
                    if (!out.isIncoming()
                            && out.leadsTo(name)
                            && !out.name().equals(in.name())
                            && (isVia(include, out.name()) || isVia(include, in.otherName()))) {
                        ways.add(List.of(in, out));
                    }
                }
            }
        }
        if (ways.isEmpty()) {
            throw source.refuse("no foreign key" + (include.via == null ? "" : " called " + include.via)
                    + " leads from " + above.name() + " to " + include.table + ", or through a join table"
                    + (keys.isEmpty()
                            ? "; it has none"
                            : "; it is joined to "
                                    + keys.stream()
                                            .map(key -> key.otherName() + " by " + key.name())
                                            .distinct()
                                            .collect(Collectors.joining(", "))));
        }
        if (ways.size() > 1) {
            throw source.refuse(above.name() + " and " + include.table
                    + " are joined in several ways; include it as {table: " + include.table
                    + ", via: CONSTRAINT, as: NAME}, with one of "
                    + ways.stream()
                            .map(way -> way.get(way.size() - 1).name())
                            .distinct()
                            .collect(Collectors.joining(", ")));
        }
        return ways.get(0);
    }

    private static boolean isVia(Include include, String name) {
        return include.via == null || SqlNames.meanings(include.via).contains(name);
    }

    private static String advice(String given, List<String> valid, String otherwise) {
        return Spelling.nearest(given, valid)
                .map(nearest -> "; did you mean " + nearest + "?")
                .orElse(otherwise);
    }
}

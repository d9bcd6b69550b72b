package dev.millrace.postgres;

import dev.millrace.spi.source.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The publication through which a database's sources are followed. An administrator may make one that is named after the
 * deployment, which Millrace then never changes. Otherwise Millrace keeps its own, whose name has the log's id too.
 */
final class Publication {
    /** Any filter or list of columns would hide changes. They came with version 15, hence the JSON. */
    private static final String COVERS = """
            SELECT p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate AND NOT p.pubviaroot
              AND NOT EXISTS (SELECT FROM pg_publication_rel r WHERE r.prpubid = p.oid AND r.prrelid = ANY (?::bigint[]::oid[])
                AND coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL),
              ARRAY(SELECT format('%I.%I', t.schemaname, t.tablename) FROM pg_publication_tables t WHERE t.pubname = p.pubname)
            FROM pg_publication p WHERE p.pubname = ?""";

    private static final String OWN_TABLES = """
            SELECT pg_has_role(p.pubowner, 'USAGE'), ARRAY(SELECT format('%I.%I', n.nspname, c.relname) FROM pg_publication_rel r
              JOIN pg_class c ON c.oid = r.prrelid JOIN pg_namespace n ON n.oid = c.relnamespace WHERE r.prpubid = p.oid)
            FROM pg_publication p WHERE p.pubname = ?""";

    private static final String OWN_OIDS = """
            SELECT r.prrelid::bigint FROM pg_publication_rel r JOIN pg_publication p ON p.oid = r.prpubid
            WHERE p.pubname = ? AND pg_has_role(p.pubowner, 'USAGE')""";

    private final String given;
    private final String own;

    private record Held(boolean isUsable, List<String> tables) {}

    Publication(Source.Owner owner) {
        this.given = "millrace_" + owner.deployment().replace('-', '_');
        this.own = "millrace_" + SqlNames.digest(owner.logId());
    }

    /** Returns the statements that an administrator must run, if Millrace may not publish these tables itself. */
    List<String> missingFor(Connection connection, List<TableShape> tables) throws SQLException {
        // No publication shows an unlogged table, so what it lacks can only be told once that is cured.
        if (tables.stream().flatMap(table -> table.parts().stream()).anyMatch(part -> !part.isLogged())) {
            return List.of();
        }
        Optional<Held> made = given(connection, tables);
        if (made.filter(held -> covers(held, tables)).isPresent() || mayKeepOwn(connection, tables)) {
            return List.of();
        }
        if (made.isEmpty()) {
            return List.of("CREATE PUBLICATION " + given + " FOR TABLE " + names(tables) + ";");
        }
        return List.of(
                made.get().isUsable
                        ? "ALTER PUBLICATION " + given + " ADD TABLE "
                                + names(tables.stream()
                                        .filter(table -> !covers(made.get(), List.of(table)))
                                        .toList()) + ";"
                        : "DROP PUBLICATION " + given + "; CREATE PUBLICATION " + given + " FOR TABLE " + names(tables)
                                + ";  -- with no filters or options");
    }

    /** Sees to it that the tables are published, and no others by Millrace, and returns the publication's name. */
    String ensure(Connection connection, List<TableShape> tables) throws SQLException {
        Optional<Held> held = own(connection);
        if (tables.isEmpty()
                || given(connection, tables)
                        .filter(made -> covers(made, tables))
                        .isPresent()) {
            if (held.filter(Held::isUsable).isPresent()) {
                drop(connection);
            }
            return given;
        }
        if (held.isEmpty()) {
            Jdbc.execute(connection, "CREATE PUBLICATION " + own + " FOR TABLE " + names(tables));
        } else if (!Set.copyOf(held.get().tables)
                .equals(tables.stream().map(TableShape::sql).collect(Collectors.toSet()))) {
            Jdbc.execute(connection, "ALTER PUBLICATION " + own + " SET TABLE " + names(tables));
        }
        return own;
    }

    /** A table may have lost its key while Millrace was stopped. Its updates then fail for as long as it is published. */
    void dropTablesWithoutIdentity(Connection connection) throws SQLException {
        for (long oid : Jdbc.rows(Jdbc.prepare(connection, OWN_OIDS, own), row -> row.getLong(1))) {
            TableShape table = TableShape.read(connection, oid);
            if (table.parts().stream().anyMatch(part -> part.identity().isEmpty())) {
                Jdbc.execute(connection, "ALTER PUBLICATION " + own + " DROP TABLE " + table.sql());
            }
        }
    }

    /** Drops Millrace's own publication, if there is one. */
    void drop(Connection connection) throws SQLException {
        Jdbc.execute(connection, "DROP PUBLICATION IF EXISTS " + own);
    }

    private boolean mayKeepOwn(Connection connection, List<TableShape> tables) throws SQLException {
        Optional<Held> held = own(connection);
        return tables.stream().allMatch(TableShape::isOwned)
                && (held.isPresent()
                        ? held.get().isUsable
                        : Jdbc.rows(
                                        connection.prepareStatement(
                                                "SELECT has_database_privilege(current_database(), 'CREATE')"),
                                        row -> row.getBoolean(1))
                                .get(0));
    }

    private Optional<Held> own(Connection connection) throws SQLException {
        return held(Jdbc.prepare(connection, OWN_TABLES, own));
    }

    private Optional<Held> given(Connection connection, List<TableShape> tables) throws SQLException {
        long[] oids = tables.stream()
                .flatMapToLong(table -> LongStream.concat(
                        LongStream.of(table.oid()), table.parts().stream().mapToLong(TableShape.Part::oid)))
                .toArray();
        return held(Jdbc.prepare(connection, COVERS, oids, given));
    }

    private static Optional<Held> held(PreparedStatement query) throws SQLException {
        return Jdbc.rows(query, row -> new Held(row.getBoolean(1), TableShape.texts(row, 2))).stream()
                .findFirst();
    }

    private static boolean covers(Held held, List<TableShape> tables) {
        return held.isUsable
                && tables.stream()
                        .flatMap(table -> table.parts().stream())
                        .allMatch(part -> held.tables.contains(part.sql()));
    }

    private static String names(List<TableShape> tables) {
        return tables.stream().map(TableShape::sql).distinct().collect(Collectors.joining(", "));
    }
}

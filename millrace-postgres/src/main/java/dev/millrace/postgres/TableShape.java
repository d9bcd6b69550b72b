package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * What the database's catalog says of one table.
 *
 * @param sql its name, with the schema, as a statement needs it
 * @param key the columns of its primary key
 * @param parts where its rows are stored: itself, or its partitions
 */
record TableShape(
        long oid,
        String name,
        String sql,
        char kind,
        boolean isOwned,
        boolean hidesRows,
        boolean hasHeirs,
        List<Column> columns,
        List<String> key,
        List<Part> parts) {
    /**
     * @param type as a cast needs it
     * @param base the type's name in the catalog, or for a domain that of its base type
     * @param category as in {@code pg_type}
     */
    record Column(
            String name,
            String type,
            String base,
            char category,
            boolean isGenerated,
            boolean isReadable,
            boolean comparesBytes) {
        /** Returns whether its JSON is one scalar, and so has no white space. */
        boolean isScalar() {
            return "BDEINSTV".indexOf(category) >= 0 || base.equals("uuid") || base.equals("bytea");
        }
    }

    /** @param identity the columns by which the feed names a changed or deleted row; empty if it has no replica identity */
    record Part(long oid, String sql, boolean isLogged, List<String> identity) {}

    private static final String TABLE = """
            SELECT c.relname, format('%I.%I', n.nspname, c.relname), c.relkind::text, pg_has_role(c.relowner, 'USAGE'),
              row_security_active(c.oid), c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid),
              ARRAY(SELECT a.attname::text FROM pg_constraint k, unnest(k.conkey) WITH ORDINALITY u(number, place), pg_attribute a
                WHERE k.conrelid = c.oid AND k.contype = 'p' AND a.attrelid = c.oid AND a.attnum = u.number ORDER BY u.place)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ?::bigint::oid""";

    private static final String COLUMNS = """
            SELECT a.attname, format_type(a.atttypid, a.atttypmod), coalesce(b.typname, t.typname), t.typcategory::text,
              a.attgenerated <> '', has_column_privilege(a.attrelid, a.attnum, 'SELECT')
                AND has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = a.attrelid), 'USAGE'),
              coalesce((SELECT collisdeterministic FROM pg_collation WHERE oid = a.attcollation), true)
            FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_type b ON b.oid = t.typbasetype
            WHERE a.attrelid = ?::bigint::oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    private static final String PARTS = """
            WITH RECURSIVE tree(oid) AS (SELECT ?::bigint::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
            SELECT c.oid::bigint, format('%I.%I', n.nspname, c.relname), c.relkind = 'r' AND c.relpersistence = 'p',
              ARRAY(SELECT a.attname::text FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                AND (c.relreplident = 'f' OR EXISTS (SELECT FROM pg_index i
                  WHERE i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
                    AND a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])
                    AND (c.relreplident = 'd' AND i.indisprimary OR c.relreplident = 'i' AND i.indisreplident))))
            FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind <> 'p' ORDER BY 1""";

    static TableShape read(Connection connection, long oid) throws SQLException {
        List<Column> columns = Jdbc.rows(
                Jdbc.prepare(connection, COLUMNS, oid),
                row -> new Column(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4).charAt(0),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7)));
        List<Part> parts = Jdbc.rows(
                Jdbc.prepare(connection, PARTS, oid),
                row -> new Part(row.getLong(1), row.getString(2), row.getBoolean(3), texts(row, 4)));
        return Jdbc.rows(
                        Jdbc.prepare(connection, TABLE, oid),
                        row -> new TableShape(
                                oid,
                                row.getString(1),
                                row.getString(2),
                                row.getString(3).charAt(0),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                columns,
                                texts(row, 7),
                                parts))
                .get(0);
    }

    static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    Column column(String name) {
        return columns.stream()
                .filter(column -> column.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }
}

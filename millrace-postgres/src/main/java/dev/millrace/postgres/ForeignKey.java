package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A foreign key, seen from one of its two tables. */
record ForeignKey(
        String name,
        List<String> ownColumns,
        long other,
        String otherSchema,
        String otherName,
        List<String> otherColumns,
        boolean isIncoming) {
    private static final String ALL = """
            SELECT k.conname, o.oid::bigint, n.nspname, o.relname, e.incoming,
              ARRAY(SELECT attname::text FROM unnest(e.own) WITH ORDINALITY u(number, place)
                JOIN pg_attribute ON attrelid = e.here AND attnum = u.number ORDER BY u.place),
              ARRAY(SELECT attname::text FROM unnest(e.others) WITH ORDINALITY u(number, place)
                JOIN pg_attribute ON attrelid = e.there AND attnum = u.number ORDER BY u.place)
            FROM pg_constraint k,
              LATERAL (VALUES (k.conrelid, k.conkey, k.confrelid, k.confkey, false), (k.confrelid, k.confkey, k.conrelid, k.conkey, true))
                e(here, own, there, others, incoming)
              JOIN pg_class o ON o.oid = e.there JOIN pg_namespace n ON n.oid = o.relnamespace
            WHERE k.contype = 'f' AND k.conparentid = 0 AND e.here = ?::bigint::oid ORDER BY k.conname, e.incoming""";

    /** Returns the keys that lead from a table or to it. One within the table comes twice. */
    static List<ForeignKey> of(Connection connection, long table) throws SQLException {
        return Jdbc.rows(
                Jdbc.prepare(connection, ALL, table),
                row -> new ForeignKey(
                        row.getString(1),
                        TableShape.texts(row, 6),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4),
                        TableShape.texts(row, 7),
                        row.getBoolean(5)));
    }

    /** Returns whether the other table has a name that a user gave, as {@code table} or {@code schema.table}. */
    boolean leadsTo(List<String> parts) {
        return SqlNames.meanings(parts.get(parts.size() - 1)).contains(otherName)
                && (parts.size() == 1 || SqlNames.meanings(parts.get(0)).contains(otherSchema));
    }
}

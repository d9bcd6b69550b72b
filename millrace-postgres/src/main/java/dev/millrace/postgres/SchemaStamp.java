package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Changes of schema are not in the feed. This is a digest of all in the catalog that a source's rows depend on, which is
 * cheap to read again. A column's {@code xmin} changes when its values are rewritten, even to the same type.
 */
record SchemaStamp(List<Long> tables, String digest) {
    private static final String DIGEST = """
            WITH RECURSIVE tree(oid) AS (
              SELECT unnest(?::bigint[]::oid[]) UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
            SELECT md5(coalesce(string_agg(concat_ws(' ', c.oid, c.oid::regclass, c.relreplident, c.relpersistence, c.relrowsecurity,
              (SELECT string_agg(concat_ws(' ', a.attnum, a.xmin, CASE WHEN a.atttypid >= 16384 THEN
                  (SELECT concat_ws(' ',
                    (SELECT string_agg(e.enumlabel, ' ' ORDER BY e.oid) FROM pg_enum e WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype)),
                    (SELECT string_agg(f.xmin::text, ' ' ORDER BY f.attnum) FROM pg_attribute f WHERE f.attrelid = t.typrelid))
                  FROM pg_type t WHERE t.oid = a.atttypid) END), ' ' ORDER BY a.attnum)
                FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0),
              (SELECT string_agg(k.oid::text, ' ' ORDER BY k.oid) FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype IN ('p', 'f')),
              (SELECT string_agg(i.indexrelid::text, ' ') FROM pg_index i WHERE i.indrelid = c.oid AND i.indisreplident)
              ), ' ' ORDER BY c.oid), ''))
            FROM tree, LATERAL (SELECT * FROM pg_class WHERE oid = tree.oid OFFSET 0) c""";

    /**
     * A table that leaves a publication and returns has a new row there, and may have changed unseen meanwhile. So it may
     * if an option is changed and changed back, which gives the publication's row a new {@code xmin}. A table that is
     * not listed by its own name can also be unlogged for a while, which gives it a new file.
     */
    private static final String PUBLISHED = """
            WITH RECURSIVE tree(oid) AS (
              SELECT unnest(?::bigint[]::oid[]) UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
            SELECT coalesce((SELECT concat_ws(' ', p.oid, p.xmin, %s,
                (SELECT string_agg(c.relfilenode::text, ' ' ORDER BY c.oid) FROM tree JOIN pg_class c USING (oid)
                    WHERE NOT EXISTS (SELECT FROM pg_publication_rel r WHERE r.prpubid = p.oid AND r.prrelid = c.oid)),
                (SELECT string_agg(r.oid::text, ' ' ORDER BY r.oid) FROM pg_publication_rel r
                    WHERE r.prpubid = p.oid AND coalesce(pg_partition_root(r.prrelid)::oid, r.prrelid) IN
                        (SELECT coalesce(pg_partition_root(tree.oid)::oid, tree.oid) FROM tree)))
                FROM pg_publication p WHERE p.pubname = ?), '')""";

    private static final int FIRST_VERSION_WITH_SCHEMAS = 15;
    private static final String PUBLISHED_SCHEMAS =
            "(SELECT string_agg(n.oid::text, ' ' ORDER BY n.oid) FROM pg_publication_namespace n WHERE n.pnpubid = p.oid)";

    static SchemaStamp of(Connection connection, List<Long> tables) throws SQLException {
        return new SchemaStamp(
                tables,
                Jdbc.rows(Jdbc.prepare(connection, DIGEST, oidsOf(tables)), row -> row.getString(1))
                        .get(0));
    }

    boolean holds(Connection connection) throws SQLException {
        return equals(of(connection, tables));
    }

    /** Returns what changes whenever a publication might miss a change of these tables. */
    String publishedIn(Connection connection, String publication) throws SQLException {
        boolean hasSchemas = connection.getMetaData().getDatabaseMajorVersion() >= FIRST_VERSION_WITH_SCHEMAS;
        return Jdbc.rows(
                        Jdbc.prepare(
                                connection,
                                PUBLISHED.formatted(hasSchemas ? PUBLISHED_SCHEMAS : "NULL"),
                                oidsOf(tables),
                                publication),
                        row -> row.getString(1))
                .get(0);
    }

    private static Object oidsOf(List<Long> tables) {
        return tables.stream().mapToLong(Long::longValue).toArray();
    }
}

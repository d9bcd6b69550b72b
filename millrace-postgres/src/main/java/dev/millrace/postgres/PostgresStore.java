package dev.millrace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * The store of one site. Each generation has a table of its own, so that dropping it costs nothing. Its full name may pass
 * PostgreSQL's 63 bytes, so it is in the table's comment, and the identifier is its beginning and a digest.
 */
final class PostgresStore implements DocumentStore {
    private static final int READABLE_CHARACTERS = 30;

    /** As a trigger, it makes a write durable whatever the server's default, and costs no round trip. */
    private static final String SYNC_COMMIT = """
            CREATE FUNCTION $schema.sync_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
                RETURN NULL;
            END $$;
            """;

    /** The tables are the same. The number keeps out the releases that cannot read the catalog's records. */
    private static final String TO_FORMAT_2 = "SELECT";

    /** While it waits, as for a pg_dump, nobody else can read the table, and the caller will try again anyway. */
    private static final String DROP = """
            DO $drop$ BEGIN
                SET LOCAL lock_timeout = '2s';
                DROP TABLE IF EXISTS $table;
            END $drop$""";

    private final SqlDatabase database;
    private final String site;
    private final CollectionChanges changes;
    private final GroupCommit writes;

    PostgresStore(SqlDatabase database, Deployment deployment) {
        this.database = database;
        this.site = deployment.site();
        this.changes = new CollectionChanges(database);
        this.writes = new GroupCommit(database);
        new SchemaInstaller(database, "document store")
                .install(List.of(SYNC_COMMIT + PostgresCatalog.SCRIPT + PostgresCollection.FUNCTIONS, TO_FORMAT_2));
    }

    @Override
    public Catalog catalog() {
        return new PostgresCatalog(new SqlTable(database, "catalog"), site, SqlTable.IS_WHOLE);
    }

    @Override
    public DocumentTable table(String name) {
        SqlTable table = relation(name);
        table.createIfMissing(PostgresTable.SCRIPT + "COMMENT ON TABLE $table IS '" + site + "." + name + "'");
        return new PostgresTable(table);
    }

    @Override
    public Set<String> tables() {
        return Set.copyOf(new SqlTable(database, "catalog").query("""
                        SELECT substr(description, length(prefix) + 1)
                        FROM pg_class JOIN pg_description ON (objoid, classoid, objsubid) = (oid, 'pg_class'::regclass, 0),
                            text(?) AS prefix
                        WHERE relnamespace = '$schema'::regnamespace AND relkind = 'r' AND starts_with(description, prefix)
                        """, row -> row.getString(1), site + "."));
    }

    @Override
    public void drop(String table) {
        relation(table).update(DROP);
    }

    @Override
    public CollectionStore collection(String name) {
        return new PostgresCollection(database, name, changes, writes);
    }

    @Override
    public void close() {
        changes.close();
        database.close();
    }

    private SqlTable relation(String table) {
        String full = site + "." + table;
        String digest = UUID.nameUUIDFromBytes(full.getBytes(UTF_8)).toString().replace("-", "");
        return new SqlTable(database, full.substring(0, Math.min(full.length(), READABLE_CHARACTERS)) + "." + digest);
    }
}

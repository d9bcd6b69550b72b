package dev.millrace.postgres;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionNames;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.PageBuilder;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.json.Json;
import dev.millrace.postgres.SqlTable.SizedRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A collection's table. Triggers tell of changes, so an operator's DELETE or TRUNCATE reaches the grids too. */
final class PostgresCollection implements CollectionStore {
    /** The messages are those that {@link CollectionChanges} reads. */
    static final String FUNCTIONS = """
            CREATE FUNCTION $schema.tell_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                IF TG_OP = 'TRUNCATE' OR (TG_OP = 'UPDATE' AND NEW.key <> OLD.key) THEN
                    PERFORM pg_notify(TG_TABLE_SCHEMA || '.keys', TG_TABLE_NAME);
                ELSE
                    PERFORM pg_notify(TG_TABLE_SCHEMA || '.keys', TG_TABLE_NAME || ' ' || coalesce(NEW.key, OLD.key));
                END IF;
                RETURN NULL;
            END $$;
            CREATE FUNCTION $schema.renew_tag() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                NEW.tag := gen_random_uuid();
                RETURN NEW;
            END $$;
            """;

    /** Times are epoch milliseconds. Creating the table counts as lost history, since it may have been dropped. */
    private static final String SCRIPT = """
            CREATE TABLE $table (
                key text COLLATE "C" PRIMARY KEY,
                tag text NOT NULL,
                written_at bigint NOT NULL,
                expires_at bigint,
                document bytea NOT NULL
            );
            CREATE INDEX ON $table (written_at);
            CREATE INDEX ON $table (expires_at) WHERE expires_at IS NOT NULL;
            CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON $table
                FOR EACH ROW EXECUTE FUNCTION $schema.tell_change();
            CREATE TRIGGER durable BEFORE INSERT OR UPDATE OR DELETE ON $table EXECUTE FUNCTION $schema.sync_commit();
            CREATE TRIGGER truncated AFTER TRUNCATE ON $table EXECUTE FUNCTION $schema.tell_change();
            CREATE TRIGGER untagged BEFORE UPDATE ON $table
                FOR EACH ROW WHEN (NEW.tag = OLD.tag) EXECUTE FUNCTION $schema.renew_tag();
            TRUNCATE $table
            """;

    private static final String SELECT = "SELECT *, octet_length(document) AS bytes FROM $table ";
    private static final String GET =
            SqlTable.withinBytes(SELECT + "WHERE " + SqlTable.IS_WHOLE + " AND key = ANY (?::text[])", "");
    private static final String SCAN = SqlTable.withinBytes(
            SELECT + "WHERE " + SqlTable.IS_WHOLE + " AND key > ? ORDER BY key LIMIT ?", "ORDER BY key");
    private static final String INSERT_ONE = "INSERT INTO $table VALUES (?, ?, ?, ?, ?) ON CONFLICT (key) DO ";
    private static final String INSERT = """
            INSERT INTO $table SELECT * FROM unnest(?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::bytea[])
            ON CONFLICT (key) DO
            """;
    private static final String SET = "SET (tag, written_at, expires_at, document) = ";
    private static final String OVERWRITE =
            "UPDATE " + SET + "(excluded.tag, excluded.written_at, excluded.expires_at, excluded.document)";

    /** Skipping what others have locked, a sweep never waits, and so never deadlocks with a bulk put. */
    private static final String SWEEP = """
            DELETE FROM $table WHERE key = ANY (ARRAY(
                SELECT key FROM $table WHERE expires_at <= ? ORDER BY expires_at LIMIT ? FOR UPDATE SKIP LOCKED))
            """;

    /** Tells one trigger from its successor, and from itself after it has been switched off and on. */
    private static final String TRIGGER = "SELECT oid || ' ' || xmin FROM pg_trigger WHERE tgrelid = '$table'::regclass"
            + " AND tgname = 'changed' AND tgenabled IN ('O', 'A') AND " + SqlTable.IS_WHOLE;

    private final SqlDatabase database;
    private final CollectionChanges changes;
    private final GroupCommit writes;
    private volatile SqlTable table;

    PostgresCollection(SqlDatabase database, String name, CollectionChanges changes, GroupCommit writes) {
        this.database = database;
        this.changes = changes;
        this.writes = writes;
        this.table = open(database, "collection_" + name);
    }

    /** Returns the table that has the name in any letter case, and creates it if there is none. */
    private static SqlTable open(SqlDatabase database, String name) {
        var asSpelt = new SqlTable(database, name);
        asSpelt.createIfMissing(SCRIPT);
        List<String> tables = asSpelt.query(
                "SELECT tablename FROM pg_tables WHERE schemaname = ?", row -> row.getString(1), database.schema());
        String cure = "in the schema " + database.schema()
                + ", copy the rows that you need into one of these tables, and drop or rename the other";
        return new SqlTable(database, CollectionNames.find(name, tables, cure).orElse(name));
    }

    @Override
    public void get(Collection<String> keys, Consumer<StoredEntry> receiver) {
        SqlTable.lookUp(keys, wanted -> select(GET, wanted.toArray(String[]::new), SqlTable.REPLY_BYTES), receiver);
    }

    @Override
    public List<String> put(List<NewEntry> entries) {
        if (entries.size() == 1) {
            insert(entries.get(0), OVERWRITE);
        } else {
            // Two writers that lock rows in the same order cannot deadlock.
            update(
                    INSERT + OVERWRITE,
                    columns(entries.stream()
                            .sorted(Comparator.comparing(NewEntry::key))
                            .toList()));
        }
        return entries.stream().map(PostgresCollection::tag).toList();
    }

    @Override
    public Optional<String> putIf(NewEntry entry, @Nullable String seenTag) {
        int written = seenTag == null
                ? insert(entry, "NOTHING")
                : updateKey(
                        entry.key(),
                        "UPDATE $table " + SET + "(?, ?, ?, ?) WHERE key = ? AND tag = ?",
                        tag(entry),
                        entry.writtenAt().toEpochMilli(),
                        expiresAt(entry),
                        entry.document().bytes(),
                        entry.key(),
                        seenTag);
        return written == 1 ? Optional.of(tag(entry)) : Optional.empty();
    }

    @Override
    public void delete(String key) {
        updateKey(key, "DELETE FROM $table WHERE key = ?", key);
    }

    @Override
    public boolean deleteIf(String key, String seenTag) {
        return updateKey(key, "DELETE FROM $table WHERE key = ? AND tag = ?", key, seenTag) == 1;
    }

    @Override
    public Slice scan(@Nullable String cursor, int maxEntries, int maxBytes) {
        var page = new PageBuilder<StoredEntry>(maxEntries, maxBytes);
        select(SCAN, Objects.requireNonNullElse(cursor, ""), maxEntries, maxBytes)
                .forEach(found -> page.add(found.item(), found.bytes()));
        return new Slice(page.items(), page.lastIfFull().map(StoredEntry::key).orElse(null));
    }

    @Override
    public List<String> newest(int count, Instant now) {
        return evenIfDropped(() -> table.query(
                "SELECT key FROM $table WHERE (expires_at <= ?) IS NOT TRUE ORDER BY written_at DESC LIMIT ?",
                row -> row.getString(1),
                now.toEpochMilli(),
                count));
    }

    @Override
    public int sweep(Instant now, int limit) {
        return update(SWEEP, now.toEpochMilli(), limit);
    }

    @Override
    public ChangeFeed changes(@Nullable String token, Runnable wake) {
        return changes.open(table.name(), wake, this::trigger);
    }

    private String trigger() {
        return evenIfDropped(() -> table.query(TRIGGER, row -> row.getString(1))).stream()
                .findFirst()
                .orElseThrow(() -> new MillraceException(
                        Code.UNAVAILABLE,
                        Service.DOCUMENTS,
                        "documents: the trigger `changed` of the table " + table.name() + " is missing or disabled, so"
                                + " changes go unnoticed; wait for the restore to end, or enable it",
                        null));
    }

    private List<SizedRow<StoredEntry>> select(String query, Object... parameters) {
        return evenIfDropped(() -> table.query(query, PostgresCollection::read, parameters));
    }

    private int update(String statement, @Nullable Object... parameters) {
        return evenIfDropped(() -> table.update(statement, parameters));
    }

    private int insert(NewEntry entry, String onConflict) {
        return updateKey(
                entry.key(),
                INSERT_ONE + onConflict,
                entry.key(),
                tag(entry),
                entry.writtenAt().toEpochMilli(),
                expiresAt(entry),
                entry.document().bytes());
    }

    private int updateKey(String key, String statement, @Nullable Object... parameters) {
        return evenIfDropped(() -> writes.update(table, key, statement, parameters));
    }

    /** As on MongoDB, a collection that someone has dropped is an empty one. */
    private <T> T evenIfDropped(Supplier<T> work) {
        try {
            return work.get();
        } catch (MillraceException e) {
            if (!(e.getCause() instanceof SQLException cause && SqlFailures.isMissing(cause))) {
                throw e;
            }
            table = open(database, table.name());
            return work.get();
        }
    }

    private static Object[] columns(List<NewEntry> rows) {
        return new Object[] {
            rows.stream().map(NewEntry::key).toArray(String[]::new),
            rows.stream().map(PostgresCollection::tag).toArray(String[]::new),
            rows.stream().mapToLong(row -> row.writtenAt().toEpochMilli()).toArray(),
            rows.stream().map(PostgresCollection::expiresAt).toArray(Long[]::new),
            rows.stream().map(row -> row.document().bytes()).toArray(byte[][]::new)
        };
    }

    private static String tag(NewEntry entry) {
        return entry.id().toString();
    }

    private static @Nullable Long expiresAt(NewEntry entry) {
        return entry.expiresAt() == null ? null : entry.expiresAt().toEpochMilli();
    }

    private static SizedRow<StoredEntry> read(ResultSet row) throws SQLException {
        Long expiresAt = row.getObject("expires_at", Long.class);
        var entry = new StoredEntry(
                row.getString("key"),
                Json.trusted(row.getBytes("document")),
                expiresAt == null ? null : Instant.ofEpochMilli(expiresAt),
                row.getString("tag"));
        return new SizedRow<>(entry.key(), row.getInt("bytes"), entry);
    }
}

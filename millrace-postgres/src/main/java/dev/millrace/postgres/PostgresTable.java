package dev.millrace.postgres;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.KeyRange;
import dev.millrace.document.PageBuilder;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.postgres.SqlTable.SizedRow;
import dev.millrace.view.Revision;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A generation's documents. A batch is one statement, with an array for each column. */
record PostgresTable(SqlTable table) implements DocumentTable {
    /** The room left in each page lets a document be rewritten without touching the index. */
    static final String SCRIPT = """
            CREATE TABLE $table (
                revision bigint NOT NULL,
                major bigint NOT NULL,
                minor int NOT NULL,
                partition int,
                key text COLLATE "C",
                state text NOT NULL,
                body bytea NOT NULL,
                memo bytea NOT NULL,
                PRIMARY KEY (partition, key)
            ) WITH (fillfactor = 70);
            """;

    private static final String SELECT =
            "SELECT *, octet_length(body) + octet_length(memo) + octet_length(key) AS bytes FROM $table ";
    private static final String GET = SqlTable.withinBytes(
            "SELECT document.* FROM unnest(?::int[], ?::text[]) AS wanted (partition, key), LATERAL (" + SELECT
                    + "WHERE partition = wanted.partition AND key = wanted.key LIMIT 1) AS document",
            "");
    private static final String SCAN = SqlTable.withinBytes(
            SELECT + "WHERE (partition, key) >= (?, ?) AND (partition, key) < (?, '') ORDER BY partition, key LIMIT ?",
            "ORDER BY partition, key");
    private static final String INSERT = """
            INSERT INTO $table AS held
            SELECT * FROM unnest(?::bigint[], ?::bigint[], ?::int[], ?::int[], ?::text[], ?::text[], ?::bytea[], ?::bytea[])
            ON CONFLICT (partition, key) DO
            """;
    private static final String UPSERT = INSERT + """
            UPDATE SET (revision, major, minor, state, body, memo) =
                (excluded.revision, excluded.major, excluded.minor, excluded.state, excluded.body, excluded.memo)
            WHERE held.revision < excluded.revision
            """;
    private static final String AS_SEEN = " WHERE partition = ? AND key = ? AND revision = ?";

    @Override
    public void get(Collection<String> keys, Consumer<Document> receiver) {
        SqlTable.lookUp(
                keys,
                wanted -> table.query(
                        GET,
                        PostgresTable::read,
                        wanted.stream().mapToInt(Partitions::of).toArray(),
                        wanted.toArray(String[]::new),
                        SqlTable.REPLY_BYTES),
                receiver);
    }

    @Override
    public void put(List<Document> documents) {
        if (!documents.isEmpty()) {
            // Two writers that lock rows in the same order cannot deadlock.
            table.update(
                    UPSERT,
                    columns(documents.stream()
                            .sorted(Comparator.comparing(Document::key))
                            .toList()));
        }
    }

    @Override
    public List<Document> scan(PartitionSet partitions, @Nullable String afterKey, int maxDocuments, int maxBytes) {
        return KeyRange.scan(partitions, afterKey, new PageBuilder<>(maxDocuments, maxBytes), this::fill);
    }

    @Override
    public List<Document> scan(int partition, String afterKey, int maxDocuments, int maxBytes) {
        var page = new PageBuilder<Document>(maxDocuments, maxBytes);
        fill(KeyRange.after(partition, afterKey), page);
        return page.items();
    }

    private void fill(KeyRange range, PageBuilder<Document> page) {
        table.query(
                        SCAN,
                        PostgresTable::read,
                        range.firstPartition(),
                        range.firstKey(),
                        range.endPartition(),
                        page.itemsLeft(),
                        page.bytesLeft())
                .forEach(found -> page.add(found.item(), found.bytes()));
    }

    @Override
    public boolean replace(String key, @Nullable Revision seen, @Nullable Document replacement) {
        int partition = Partitions.of(key);
        if (seen == null) {
            return replacement == null
                    ? table.query("SELECT 1 FROM $table WHERE partition = ? AND key = ?", row -> 1, partition, key)
                            .isEmpty()
                    : table.update(INSERT + "NOTHING", columns(List.of(replacement))) == 1;
        }
        int changed = replacement == null
                ? table.update("DELETE FROM $table" + AS_SEEN, partition, key, seen.value())
                : table.update(
                        "UPDATE $table SET (revision, major, minor, state, body, memo) = (?, ?, ?, ?, ?, ?)" + AS_SEEN,
                        replacement.revision().value(),
                        replacement.position().major(),
                        replacement.position().minor(),
                        replacement.state().name(),
                        replacement.body().bytes(),
                        replacement.memo().bytes(),
                        partition,
                        key,
                        seen.value());
        return changed == 1;
    }

    private static Object[] columns(List<Document> rows) {
        return new Object[] {
            rows.stream().mapToLong(row -> row.revision().value()).toArray(),
            rows.stream().mapToLong(row -> row.position().major()).toArray(),
            rows.stream().mapToInt(row -> row.position().minor()).toArray(),
            rows.stream().mapToInt(Document::partition).toArray(),
            rows.stream().map(Document::key).toArray(String[]::new),
            rows.stream().map(row -> row.state().name()).toArray(String[]::new),
            rows.stream().map(row -> row.body().bytes()).toArray(byte[][]::new),
            rows.stream().map(row -> row.memo().bytes()).toArray(byte[][]::new)
        };
    }

    private static SizedRow<Document> read(ResultSet row) throws SQLException {
        var document = new Document(
                row.getString("key"),
                new Revision(row.getLong("revision")),
                new Position(row.getLong("major"), row.getInt("minor")),
                Document.State.valueOf(row.getString("state")),
                Json.trusted(row.getBytes("body")),
                Json.trusted(row.getBytes("memo")));
        return new SizedRow<>(document.key(), row.getInt("bytes"), document);
    }
}

package dev.millrace.postgres;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One site's rows of the table {@code catalog}. */
record PostgresCatalog(SqlTable table, String site) implements Catalog {
    static final String SCRIPT = """
            CREATE TABLE $schema.catalog (
                site text COLLATE "C",
                name text COLLATE "C",
                stamp bigint NOT NULL,
                value bytea NOT NULL,
                PRIMARY KEY (site, name)
            ) WITH (fillfactor = 50);
            CREATE TRIGGER durable BEFORE INSERT OR UPDATE OR DELETE ON $schema.catalog EXECUTE FUNCTION $schema.sync_commit();
            """;

    private static final String OF_SITE = " WHERE " + SqlTable.IS_WHOLE + " AND site = ? AND ";

    @Override
    public Optional<Stamped> get(String name) {
        return table
                .query("SELECT stamp, value FROM $table" + OF_SITE + "name = ?", PostgresCatalog::read, site, name)
                .stream()
                .findFirst();
    }

    @Override
    public Map<String, Stamped> list(String prefix) {
        var found = new TreeMap<String, Stamped>();
        table.query(
                        "SELECT stamp, value, name FROM $table" + OF_SITE + "starts_with(name, ?)",
                        row -> Map.entry(row.getString(3), read(row)),
                        site,
                        prefix)
                .forEach(record -> found.put(record.getKey(), record.getValue()));
        return found;
    }

    @Override
    public boolean compareAndSet(String name, long expectedStamp, Json value) {
        int written = expectedStamp == ABSENT
                ? table.update(
                        "INSERT INTO $table VALUES (?, ?, 1, ?) ON CONFLICT (site, name) DO NOTHING",
                        site,
                        name,
                        value.bytes())
                : table.update(
                        "UPDATE $table SET stamp = stamp + 1, value = ?" + OF_SITE + "name = ? AND stamp = ?",
                        value.bytes(),
                        site,
                        name,
                        expectedStamp);
        return written == 1;
    }

    @Override
    public void delete(String name) {
        table.update("DELETE FROM $table" + OF_SITE + "name = ?", site, name);
    }

    private static Stamped read(ResultSet row) throws SQLException {
        return new Stamped(row.getLong(1), Json.trusted(row.getBytes(2)));
    }
}

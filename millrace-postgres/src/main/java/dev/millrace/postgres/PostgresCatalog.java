package dev.millrace.postgres;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One site's rows of a table of records.
 *
 * @param isWhole a condition that fails while a dump is being restored
 */
record PostgresCatalog(SqlTable table, String site, String isWhole) implements Catalog {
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

    @Override
    public Optional<Stamped> get(String name) {
        return table
                .query("SELECT stamp, value FROM $table" + ofSite() + "name = ?", PostgresCatalog::read, site, name)
                .stream()
                .findFirst();
    }

    @Override
    public Map<String, Stamped> list(String prefix) {
        var found = new TreeMap<String, Stamped>();
        table.query(
                        "SELECT stamp, value, name FROM $table" + ofSite() + "starts_with(name, ?)",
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
                        "UPDATE $table SET stamp = stamp + 1, value = ?" + ofSite() + "name = ? AND stamp = ?",
                        value.bytes(),
                        site,
                        name,
                        expectedStamp);
        return written == 1;
    }

    @Override
    public void delete(String name) {
        table.update("DELETE FROM $table" + ofSite() + "name = ?", site, name);
    }

    private static Stamped read(ResultSet row) throws SQLException {
        return new Stamped(row.getLong(1), Json.trusted(row.getBytes(2)));
    }

    private String ofSite() {
        return " WHERE " + isWhole + " AND site = ? AND ";
    }
}

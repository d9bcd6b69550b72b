package dev.millrace.acceptance.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.postgres.Postgres;
import dev.millrace.postgres.PostgresSource;
import dev.millrace.testsupport.PostgresServer;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A test's own session with a source's database. */
final class Database implements AutoCloseable {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final String address;
    private final Connection connection;

    Database(String address) {
        this.address = address;
        try {
            connection = dataSource().getConnection();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Creates an empty database on a server. */
    static Database on(PostgresServer server) {
        String name = "db" + NUMBERS.incrementAndGet();
        server.sql("CREATE DATABASE " + name);
        return new Database(server.address().replaceFirst("postgres$", name));
    }

    DataSource dataSource() {
        URI parts = URI.create(address);
        var source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://127.0.0.1:" + parts.getPort() + parts.getPath());
        source.setUser(parts.getUserInfo().replaceFirst(":.*", ""));
        return source;
    }

    PostgresSource source(String table) {
        return Postgres.source(table, address);
    }

    /** Runs statements in one transaction. */
    Database sql(String statements) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(statements);
            return this;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    String one(String query) {
        return rows("SELECT 1, (" + query + ")::text").get("1");
    }

    /** Returns the documents that a query of keys and JSON gives. */
    Map<String, JsonNode> documents(String query) {
        sql("SET TimeZone = 'UTC'");
        Map<String, JsonNode> documents = new TreeMap<>();
        rows(query).forEach((key, json) -> documents.put(key, JsonCodec.tree(Json.parse(json))));
        return documents;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Map<String, String> rows(String query) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            Map<String, String> rows = new HashMap<>();
            while (row.next()) {
                rows.put(row.getString(1), row.getString(2));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

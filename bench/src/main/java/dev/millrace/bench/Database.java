package dev.millrace.bench;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** A fresh PostgreSQL database, dropped when it is closed. */
final class Database implements AutoCloseable {
    private final URI server = URI.create(Run.server("POSTGRES"));
    private final String name = Run.freshName();
    private final String[] credentials = server.getUserInfo().split(":", 2);

    Database() throws SQLException {
        administer("CREATE DATABASE " + name);
    }

    /** Returns its address as Millrace takes it. */
    String address() {
        return server.resolve("/" + name).toString();
    }

    /** Returns a pool of open connections. */
    HikariDataSource pool(int size, String options) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(jdbc("/" + name + "?reWriteBatchedInserts=true&" + options));
        pool.setUsername(credentials[0]);
        pool.setPassword(credentials[1]);
        pool.setMaximumPoolSize(size);
        return pool;
    }

    /** Runs the installer of Message DB, from its makers' package. */
    void installMessageDb() throws IOException, InterruptedException {
        var installer = new ProcessBuilder("bash", System.getProperty("messagedb") + "/install.sh")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        installer
                .environment()
                .putAll(Map.of(
                        "PGHOST",
                        server.getHost(),
                        "PGPORT",
                        Integer.toString(server.getPort()),
                        "PGUSER",
                        credentials[0],
                        "PGPASSWORD",
                        credentials[1],
                        "DATABASE_NAME",
                        name,
                        "CREATE_DATABASE",
                        "off"));
        Run.check(installer.start().waitFor(), 0, "the exit code of Message DB's installer");
    }

    @Override
    public void close() throws SQLException {
        administer("DROP DATABASE " + name + " WITH (FORCE)");
    }

    private void administer(String sql) throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection(jdbc(server.getPath()), credentials[0], credentials[1]);
                var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String jdbc(String path) {
        return "jdbc:postgresql://" + server.getHost() + ":" + server.getPort() + path;
    }

    Map<String, String> debeziumSettings() {
        return Map.of(
                "database.hostname",
                server.getHost(),
                "database.port",
                Integer.toString(server.getPort()),
                "database.user",
                credentials[0],
                "database.password",
                credentials[1],
                "database.dbname",
                name);
    }
}

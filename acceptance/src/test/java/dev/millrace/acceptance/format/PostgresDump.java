package dev.millrace.acceptance.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.Site;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Map;

/** A deployment's schema as SQL. */
final class PostgresDump {
    private PostgresDump() {}

    static String dump(Site site) throws IOException, InterruptedException {
        Process dump = new ProcessBuilder(
                        "pg_dump", "--inserts", "--no-owner", "--schema=millrace_" + site.name(), site.documents())
                .redirectErrorStream(true)
                .start();
        String script = new String(dump.getInputStream().readAllBytes(), UTF_8);
        assertThat(dump.waitFor()).as(script).isZero();
        // Comments, psql's own commands and the settings of one version of the server.
        return script.replaceAll("(?m)^(--.*|\\\\.*|SET .*|)\n", "");
    }

    /** Runs the script, with texts replaced within the catalog's bytes. */
    static void load(String script, Map<String, String> replacements) throws SQLException {
        String replaced = script;
        for (Map.Entry<String, String> each : replacements.entrySet()) {
            replaced = replaced.replace(hex(each.getKey()), hex(each.getValue()));
        }
        try (Connection connection = DriverManager.getConnection(Servers.postgresJdbcUrl());
                Statement statement = connection.createStatement()) {
            statement.execute(replaced);
        }
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}

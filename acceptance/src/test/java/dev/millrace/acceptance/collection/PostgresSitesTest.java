package dev.millrace.acceptance.collection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Servers;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;

class PostgresSitesTest extends SitesContract {
    private final String address = Servers.POSTGRES.address();
    private final FaultProxy western = FaultProxy.before(address);

    @Override
    @AfterAll
    void stopSites() {
        super.stopSites();
        western.close();
    }

    @Override
    String addressOf(String site) {
        return site.equals("west") ? western.reroute(address) : address;
    }

    @Override
    void writeDirectly(String key, Item item) {
        if (item == null) {
            execute("DELETE FROM %s WHERE key = ?", key);
        } else {
            execute(
                    "INSERT INTO %s VALUES (?, gen_random_uuid(), 0, NULL, ?) ON CONFLICT (key) DO UPDATE SET document = excluded.document",
                    key, Json.of(item).bytes());
        }
    }

    @Override
    Map<String, Item> readDirectly() {
        return execute("SELECT key, document FROM %s");
    }

    @Override
    void dropDirectly() {
        execute("DROP TABLE %s");
    }

    @Override
    void unheardInTheWest(Runnable changes) {
        western.set(FaultProxy.Mode.CUT);
        try {
            changes.run();
            eventually(() -> assertThat(west.health().reasons())
                    .singleElement()
                    .asString()
                    .contains("items", "PostgreSQL"));
        } finally {
            western.set(FaultProxy.Mode.PASS);
        }
        eventually(() -> assertThat(west.health().reasons()).isEmpty());
    }

    private Map<String, Item> execute(String template, Object... parameters) {
        URI url = URI.create(address);
        String[] login = url.getUserInfo().split(":", 2);
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath(),
                        login[0],
                        login[1]);
                PreparedStatement statement =
                        connection.prepareStatement(template.formatted("millrace_" + name + ".collection_items"))) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            var items = new HashMap<String, Item>();
            if (statement.execute()) {
                for (ResultSet row = statement.getResultSet(); row.next(); ) {
                    items.put(row.getString(1), Json.parse(row.getBytes(2)).as(Item.class));
                }
            }
            return items;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

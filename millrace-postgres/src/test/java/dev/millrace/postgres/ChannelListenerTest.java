package dev.millrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class ChannelListenerTest {
    @Test
    void whileConnectingWorksAndListenDoesNotThePausesGrow() {
        try (PostgresServer primary = PostgresServer.create();
                PostgresServer standby = primary.standby()) {
            List<Long> tries = new CopyOnWriteArrayList<>();
            PGSimpleDataSource source = new PostgresAddress("log", standby.address()).source();
            var counting = new PGSimpleDataSource() {
                private static final long serialVersionUID = 1;

                @Override
                public Connection getConnection() throws SQLException {
                    tries.add(System.nanoTime());
                    return source.getConnection();
                }
            };
            try (SqlDatabase database = SqlDatabase.borrow("log", counting, Deployments.fresh(Path.of("unused")));
                    var listening = new ChannelListener(database, "channel", () -> {}, message -> {})) {
                await().atMost(Duration.ofMinutes(1)).until(() -> tries.size() > 5);

                // Pauses are never cut short, so a slow machine cannot fail this.
                assertThat(Duration.ofNanos(tries.get(5) - tries.get(4))).isGreaterThan(Duration.ofMillis(500));
                assertThat(listening.failure()).get().asString().contains("is read-only");

                standby.promote();
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> listening.failure().isEmpty());
            }
        }
    }
}

package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.Millrace;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.view.After;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
    record Item(int id, String name) {}

    @Test
    void aTableOfTheApplicationsDataSourceIsFollowedOnceItsMigrationHasRun(@TempDir Path data) {
        View<Item> items = View.of("items", Item.class).source("items");
        try (PostgresServer server = PostgresServer.logical();
                var pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + server.port() + "/postgres");
            pool.setUsername("millrace");
            Contexts.in(data, "millrace.sources.items.table=item", "millrace.sources.items.where=id > 1")
                    .withBean(DataSource.class, () -> pool)
                    .withBean(View.class, () -> items)
                    .withBean(
                            "migration",
                            String.class,
                            () -> server.sql("CREATE TABLE item (id int PRIMARY KEY, name text)"))
                    .run(context -> {
                        server.sql("INSERT INTO item VALUES (1, 'pot'), (2, 'pan')");
                        ViewReader<Item> fresh = context.getBean(Millrace.class)
                                .view(items)
                                .after(After.HEAD.waitingUpTo(Contexts.PATIENCE));
                        assertThat(fresh.get("2")).contains(new Item(2, "pan"));
                        assertThat(fresh.get("1")).isEmpty();
                    });
        }
    }
}

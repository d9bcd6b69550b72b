package dev.millrace.acceptance.collection;

import static dev.millrace.acceptance.collection.Item.ITEMS;
import static dev.millrace.acceptance.collection.SitesContract.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.PgBouncer;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site behind a real PgBouncer in transaction mode hears of no changes. */
class PooledSiteTest {
    private final String name = Deployments.freshName();
    private final String address = Servers.POSTGRES.address();

    @TempDir
    Path data;

    @Test
    void itsReadsAreRightAndItsReadinessNamesTheCure() {
        try (var pooler = new PgBouncer(address, "transaction");
                Millrace direct = start("east", address);
                Millrace pooled = start("west", pooler.address())) {
            DocumentCollection<Item> items = pooled.collection(ITEMS);
            eventually(() -> assertThat(pooled.health().reasons())
                    .anyMatch(reason -> reason.contains("PgBouncer") && reason.contains("session mode")));
            items.put("changed", Item.of(1));
            items.put("deleted", Item.of(1));

            direct.collection(ITEMS).put("changed", Item.of(2));
            direct.collection(ITEMS).delete("deleted");

            assertThat(items.get("changed").map(Entry::document)).contains(Item.of(2));
            assertThat(items.get("deleted")).isEmpty();
            assertThat(Item.inGrid(items)).isEqualTo(Map.of("changed", Item.of(2)));
        }
    }

    private Millrace start(String site, String documents) {
        return Millrace.builder()
                .name(name)
                .site(site)
                .data(data.resolve(site))
                .documents(documents)
                .collection(ITEMS)
                .start();
    }
}

package dev.millrace.acceptance.server;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.Traffic;
import dev.millrace.testsupport.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SwitchUnderLoadTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(Stack.class)
    void aNewVersionAReindexAndARollbackCauseNoFailedOrStaleRead(Stack stack) {
        try (Site site = stack.fresh();
                ServerProcess server = ServerProcess.start(directory, site.yaml() + Traffic.views(1));
                var traffic = new Traffic(List.of(server.http()), 4, 100, "1m")) {
            Http http = server.http();
            traffic.awaitReads(150);
            var done = new AtomicBoolean();
            CompletableFuture<Integer> outsider =
                    site.hasSearchServer() ? pollAlias(site, done) : CompletableFuture.completedFuture(1);
            try {
                http.send("PUT", "/views/accounts", Traffic.accounts(2)).ok();
                awaitLive(site, http, traffic, 2, 2);
                http.post("/views/accounts/rollback").ok();
                awaitLive(site, http, traffic, 1, 1);
                http.post("/views/accounts/reindex").ok();
                awaitLive(site, http, traffic, 3, 1);
                assertThat(http.post("/views/accounts/verify").ok().get("differences"))
                        .as("under load")
                        .isEmpty();
            } finally {
                done.set(true);
            }

            assertThat(outsider.join()).isPositive();
            traffic.stopAndCheck(http);
            assertThat(traffic.refusals()).isEmpty();
            assertThat(http.get("/views/totals").ok().get("generation").asInt()).isEqualTo(1);
        }
    }

    private static void awaitLive(Site site, Http http, Traffic traffic, int generation, int version) {
        eventually(() -> assertThat(
                        http.get("/views/accounts").ok().get("generation").asInt())
                .isEqualTo(generation));
        for (String read : List.of("documents", "search")) {
            assertThat(http.get("/views/accounts/" + read + "?wait=1m").ok().findValues("madeBy"))
                    .isNotEmpty()
                    .allMatch(by -> by.asInt() == version);
        }
        if (site.hasSearchServer()) {
            eventually(() -> assertThat(site.searchServer()
                            .get("/_alias/" + site.alias("accounts"))
                            .ok()
                            .fieldNames())
                    .toIterable()
                    .singleElement()
                    .matches(index -> index.endsWith("." + generation)));
        }
        traffic.awaitReads(Project.size(60, 1_500));
    }

    /** Searches the alias as any client would, until told to stop, and gives the number of searches. */
    private static CompletableFuture<Integer> pollAlias(Site site, AtomicBoolean done) {
        Runnable search = () -> {
            JsonNode hits = site.searchServer()
                    .get("/" + site.alias("accounts") + "/_search?size=100")
                    .ok()
                    .at("/hits/hits");
            assertThat(hits).isNotEmpty().allMatch(hit -> hit.at("/_source/sum").isNumber());
        };
        eventually(search::run);
        return CompletableFuture.supplyAsync(() -> {
            int searches = 0;
            for (; !done.get(); searches++) {
                search.run();
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
            return searches;
        });
    }
}

package dev.millrace.elasticsearch;

import static dev.millrace.elasticsearch.ServerFixture.NAME;
import static dev.millrace.elasticsearch.ServerFixture.copies;
import static dev.millrace.elasticsearch.ServerFixture.definition;
import static dev.millrace.elasticsearch.ServerFixture.present;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.backend.Deployment;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.OpenSearchCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** OpenSearch as managed services set it up. No view asks for any of these settings. */
class OpenSearchClusterTest {
    private static final String SETTINGS = """
            cluster.indices.replication.strategy: SEGMENT
            cluster.routing.allocation.awareness.attributes: zone
            cluster.routing.allocation.awareness.force.zone.values: [a, b, c]
            cluster.routing.allocation.awareness.balance: true
            search.concurrent_segment_search.mode: all
            """;

    private static OpenSearchCluster cluster;

    private final Deployment deployment = Deployments.fresh(Path.of("unused"));
    private final SearchStore store = Elasticsearch.at(cluster.address()).open(deployment);

    @BeforeAll
    static void start() {
        cluster = new OpenSearchCluster(SETTINGS);
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void everyReadAfterARefreshSeesTheWriteThoughAReplicaLags() {
        try (SearchStore otherMember = Elasticsearch.at(cluster.address()).open(deployment)) {
            SearchIndex writer = create(definition("{}", "{}"));
            SearchIndex reader = otherMember.index(NAME, definition("{}", "{}"));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> plain("/_cluster/health/" + deployment.name() + "*")
                                    .path("active_shards")
                                    .asInt()
                            == 2);

            String tag = null;
            for (int n = 1; n <= 20; n++) {
                var document = present("k" + n, 1, "{'note':'word" + n + "'}");
                tag = writer.writeWithHistory(List.of(document), tag, Json.of(n), true)
                        .orElseThrow();

                assertThat(reader.search("word" + n, Query.all()).total()).isOne();
                assertThat(reader.history()).contains(new Seen(tag, Json.of(n)));
                assertThat(copies(reader, PartitionSet.ALL)).hasSize(n);
            }
        }
    }

    @Test
    void rejectionsAreCountedAcrossSegments() {
        SearchIndex index = create(definition("{}", "{'properties':{'n':{'type':'integer'}}}"));

        for (int n = 1; n <= 8; n++) {
            index.writeAndRefresh(List.of(present("bad" + n, 1, "{'n':'many'}"), present("good" + n, 1, "{'n':1}")));

            assertThat(index.countRejections()).isEqualTo(n);
            assertThat(index.rejections(3)).hasSize(Math.min(n, 3));
            assertThat(index.search("", Query.all().limit(1)).total()).isEqualTo(n);
        }
    }

    @Test
    void anIndexHasACopyForEachZoneUnlessTheViewSaysOtherwise() {
        create(definition("{}", "{}"));

        assertThat(plain("/" + deployment.name() + "*").findValuesAsText("auto_expand_replicas"))
                .containsExactly("0-2");
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> store.create("orders.2", definition("{'number_of_replicas':1}", "{}")))
                .contains("awareness");
    }

    private SearchIndex create(IndexDefinition definition) {
        store.create(NAME, definition);
        return store.index(NAME, definition);
    }

    private static JsonNode plain(String path) {
        try (SearchServer client = Elasticsearch.at(cluster.address()).connect()) {
            return client.expect(client.call("GET", path, null));
        }
    }
}

package dev.millrace.elasticsearch;

import static dev.millrace.elasticsearch.HttpProxy.reply;
import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.elasticsearch.HttpProxy.Request;
import dev.millrace.failure.Code;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.query.Query;
import dev.millrace.spi.search.SearchIndex;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultsTest extends ServerFixture {
    private HttpProxy proxy;
    private SearchIndex index;

    @BeforeEach
    void goThroughTheProxy() throws IOException {
        proxy = new HttpProxy(servers.address(), null);
        store = open(Elasticsearch.at(proxy.url()), deployment);
        index = create("{}", "{}");
        proxy.requests.clear();
    }

    @AfterEach
    void closeProxy() {
        if (proxy != null) {
            proxy.close();
        }
    }

    @Test
    void everyDocumentArrivesThrough503And413And429OnSomeItems() {
        var calls = new AtomicInteger();
        Set<String> refusedOnce = ConcurrentHashMap.newKeySet();
        proxy.behaviour = request -> {
            if (request.isBulk() && calls.incrementAndGet() <= 3) {
                return reply(calls.get() == 2 ? 429 : 503, "busy");
            }
            if (request.body().length() > 30_000) {
                return reply(413, "<html>too large</html>");
            }
            return request.isBulk()
                    ? refuseItems(request, head -> head.contains("7\"") && refusedOnce.add(head))
                    : proxy.pass(request);
        };

        write(index, many(1_500));

        assertThat(index.search("", Query.all()).total()).isEqualTo(1_500);
        assertThat(refusedOnce).hasSize(150);
        assertThat(deployment.meters().counter("millrace.search.bulk.retries").count())
                .isGreaterThan(3);
    }

    @Test
    void aDocumentThatIsTooLargeByItselfIsRejected() {
        proxy.behaviour = request -> request.body().length() > 2_000 ? reply(413, "no") : proxy.pass(request);

        write(index, present("a", 1, "{'x':'" + "x".repeat(2_000) + "'}"), present("b", 1, "{}"));

        assertThat(keys(index, "")).containsExactly("b");
        assertThat(index.rejections(5)).singleElement().asString().contains("key=a", "413");
    }

    @Test
    void aServerThatStaysBusyIsUnavailableAndRejectsNothing() {
        proxy.behaviour = request -> refuseItems(request, head -> true);
        assertFails(Code.UNAVAILABLE, () -> write(index, many(2))).contains("429", "disk is full");

        proxy.behaviour = request -> reply(200, "<html>sign in</html>");
        assertFails(Code.UNAVAILABLE, () -> index.write(List.of(many(2))));
        assertFails(Code.UNAVAILABLE, () -> keys(index, ""));
        assertFails(Code.UNAVAILABLE, store::identities);

        proxy.behaviour = request -> reply(404, "no such route");
        assertFails(Code.UNAVAILABLE, () -> keys(index, ""));

        proxy.behaviour = proxy::pass;
        index.refresh();
        assertThat(copies(index, PartitionSet.ALL)).isEmpty();
    }

    @Test
    void bulksAreBoundedAndSeveralAreInFlight() {
        var three = new CountDownLatch(3);
        proxy.behaviour = request -> {
            three.countDown();
            await().atMost(Duration.ofSeconds(15)).until(() -> three.getCount() == 0);
            return proxy.pass(request);
        };
        var documents = new ArrayList<>(List.of(many(2_100)));
        Stream.of("a", "b", "c")
                .forEach(key -> documents.add(present(key, 1, "{'x':'" + "x".repeat(1_500_000) + "'}")));

        index.write(documents);

        assertThat(proxy.requests).hasSize(5).allSatisfy(bulk -> {
            assertThat(bulk.body().lines().count()).isLessThanOrEqualTo(2_000);
            assertThat(bulk.body().length()).isLessThanOrEqualTo(2 << 20);
        });
    }

    @Test
    void aWriteARefreshAndASearchTakeOneRequestEach() {
        write(index, present("a", 1, "{'note':'kettle','paid':5}"));

        assertThat(index.search("kettle", Query.where("paid > 1")).total()).isEqualTo(1);
        assertThat(proxy.requests).hasSize(3);
    }

    @Test
    void aFailedShardOrATimeOutFailsTheSearch() {
        for (List<String> change : List.of(
                List.of("\"failed\":0", "\"failed\":1"),
                List.of("\"successful\":1", "\"successful\":0"),
                List.of("\"relation\":\"eq\"", "\"relation\":\"gte\""),
                List.of("\"timed_out\":false", "\"timed_out\":true"))) {
            proxy.behaviour = request ->
                    reply(200, new String(proxy.pass(request).body(), UTF_8).replace(change.get(0), change.get(1)));

            assertFails(Code.UNAVAILABLE, () -> keys(index, "")).contains("shard");
            assertFails(Code.UNAVAILABLE, () -> copies(index, PartitionSet.ALL));
        }
    }

    @Test
    void aDeleteThatLosesARaceHasDoneItsWork() {
        proxy.behaviour = request -> reply(404, "no such route");
        assertFails(Code.UNAVAILABLE, () -> store.drop(NAME));

        // The server's own answer to the loser, which it also gives to this request.
        proxy.behaviour = request -> {
            proxy.pass(request);
            return proxy.pass(
                    new Request("DELETE", request.path().replaceFirst("\\?.*", ""), null, request.type(), ""));
        };
        store.drop(NAME);

        proxy.behaviour = proxy::pass;
        assertThat(store.identities()).isEmpty();
    }

    @Test
    void anAliasChangeThatIsAcknowledgedButNotMadeIsNoticed() {
        store.create("orders.2", definition("{}", "{}"));
        proxy.behaviour = request ->
                request.path().equals("/_aliases") ? reply(200, "{\"acknowledged\":true}") : proxy.pass(request);

        assertFails(Code.UNAVAILABLE, () -> store.alias("orders", "orders.2")).contains(alias);
    }

    private static Document[] many(int count) {
        return IntStream.range(0, count)
                .mapToObj(key -> present("k" + key, 1, "{}"))
                .toArray(Document[]::new);
    }

    /** Answers 429 for some items of a bulk, which the server never sees. */
    private ServerReply refuseItems(Request bulk, Predicate<String> refused) {
        List<String> lines = bulk.body().lines().toList();
        ObjectNode answer = JsonCodec.object().put("errors", true);
        var passed = new StringBuilder();
        for (int line = 0; line < lines.size(); line += 2) {
            ObjectNode item = answer.withArrayProperty("items").addObject().putObject("index");
            if (refused.test(lines.get(line))) {
                item.put("status", 429).putObject("error").put("reason", "the disk is full");
            } else {
                item.put("status", 201);
                passed.append(lines.get(line))
                        .append('\n')
                        .append(lines.get(line + 1))
                        .append('\n');
            }
        }
        ServerReply real = passed.isEmpty() ? null : proxy.pass(bulk.with(passed.toString()));
        return real == null || real.isSuccess() ? reply(200, answer.toString()) : real;
    }
}

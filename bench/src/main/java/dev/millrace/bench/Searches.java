package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.Millrace;
import dev.millrace.index.Hits;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.Position;
import dev.millrace.view.ViewControl;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Indexing into Elasticsearch, beside a client that has its request bodies ready. */
final class Searches {
    private static final int BULK_DOCUMENTS = 5_000;
    private static final int BULKS_IN_FLIGHT = 2;
    static final JsonNode PLAIN_MAPPINGS = tree("""
            {"dynamic": false,
             "properties": {"customer": {"type": "keyword"}, "paid": {"type": "double"}, "note": {"type": "text"}}}""");

    private final Http server = new Http(Run.server("ELASTICSEARCH"));
    private final String name = Run.freshName();
    private final Run run;
    private long written;

    private Searches(Run run) {
        this.run = run;
    }

    static void run(Run run) throws Exception {
        var searches = new Searches(run);
        try {
            if (run.wants("reindex-elasticsearch") || run.wants("reindex-same-bodies")) {
                searches.reindex(run.size(100_000, 200_000));
            }
            if (run.wants("searchable-delay")) {
                searches.delay();
            }
        } finally {
            deleteIndexes(searches.server, searches.name);
        }
    }

    private void reindex(int documents) throws Exception {
        try (Millrace millrace = start("large")) {
            Orders.fill(millrace.log(), documents, documents);
            millrace.view(Orders.VIEW).after(Run.HEAD).search("");
            List<byte[]> plain = bulks(IntStream.range(0, documents)
                    .mapToObj(number -> action("order-" + number, document(number)))
                    .toList());
            String alias = "/" + name + "-large-orders";
            Run.await(() -> !server.send("GET", "/_cat/aliases" + alias + "?format=txt", "")
                    .isBlank());
            JsonNode mappings =
                    tree(server.send("GET", alias + "/_mapping", "")).findValue("mappings");
            List<byte[]> same = bulks(actionsIn(alias));
            run.compare(
                    "documents/s",
                    () -> {
                        double seconds = Orders.secondsToBuild(millrace, ViewControl::reindex);
                        Run.check(millrace.view(Orders.VIEW).search("kettle").total(), documents, "Millrace's hits");
                        return documents / seconds;
                    },
                    Map.of(
                            "reindex-elasticsearch", () -> documents / bulk(PLAIN_MAPPINGS, plain, documents),
                            "reindex-same-bodies", () -> documents / bulk(mappings, same, documents)));
        }
    }

    /** Returns what Millrace has put into an index, as the lines of bulk requests. */
    private List<String> actionsIn(String alias) {
        List<String> actions = new ArrayList<>();
        JsonNode page = tree(server.send("GET", alias + "/_search?scroll=10s&sort=_doc&size=" + BULK_DOCUMENTS, ""));
        while (!page.at("/hits/hits").isEmpty()) {
            page.at("/hits/hits")
                    .forEach(hit -> actions.add(action(hit.path("_id").asText(), hit.path("_source"))));
            page = tree(server.send(
                    "POST",
                    "/_search/scroll",
                    Json.of(Map.of("scroll", "10s", "scroll_id", page.path("_scroll_id")))
                            .toString()));
        }
        return actions;
    }

    static String action(String key, Object source) {
        return "{\"index\":{\"_id\":\"" + key + "\"}}\n" + source + "\n";
    }

    private static List<byte[]> bulks(List<String> actions) {
        return IntStream.iterate(0, first -> first < actions.size(), first -> first + BULK_DOCUMENTS)
                .mapToObj(first -> String.join("", actions.subList(first, first + BULK_DOCUMENTS))
                        .getBytes(UTF_8))
                .toList();
    }

    static JsonNode tree(String json) {
        return JsonCodec.tree(Json.parse(json));
    }

    static void create(Http server, String index, JsonNode mappings) {
        Map<String, Object> settings = Map.of("number_of_replicas", 0, "refresh_interval", "-1");
        server.send(
                "PUT",
                index,
                Json.of(Map.of("settings", settings, "mappings", mappings)).toString());
    }

    private double bulk(JsonNode mappings, List<byte[]> bulks, int documents) throws Exception {
        String index = "/" + name + "-bare-" + ++written;
        double seconds = Run.seconds(() -> {
            create(server, index, mappings);
            Deque<CompletableFuture<String>> inFlight = new ArrayDeque<>();
            for (byte[] bulk : bulks) {
                if (inFlight.size() == BULKS_IN_FLIGHT) {
                    inFlight.remove().join();
                }
                inFlight.add(server.sendAsync("POST", index + "/_bulk?filter_path=errors", bulk));
            }
            inFlight.forEach(CompletableFuture::join);
            server.send("POST", index + "/_refresh", "");
        });
        Run.check(
                tree(server.send("GET", index + "/_count", "")).path("count").asLong(),
                documents,
                "documents in the bare index");
        return seconds;
    }

    private void delay() throws Exception {
        String index = "/" + name + "-delay";
        create(server, index, PLAIN_MAPPINGS);
        try (Millrace millrace = start("small")) {
            Run.Trial ours = () -> medianMillis(() -> appendAndFind(millrace, ++written));
            Run.Trial bare = () -> medianMillis(() -> writeAndFind(index, ++written));
            run.warmUpSteps("searchable-delay", ours, bare);
            run.compare("searchable-delay", "ms", ours, bare);
        }
    }

    private static void appendAndFind(Millrace millrace, long number) {
        Position position = millrace.log()
                .append("order-" + number, Expected.none(), Orders.paid(number))
                .position();
        Hits<Orders.Order> hits = millrace.view(Orders.VIEW).after(position).search("customer:customer-" + number);
        Run.check(hits.total(), 1, "Millrace's hits");
    }

    private void writeAndFind(String index, long number) {
        server.send(
                "PUT",
                index + "/_doc/order-" + number + "?refresh=true",
                document(number).toString());
        String hits = server.send(
                "POST", index + "/_search", "{\"query\":{\"term\":{\"customer\":\"customer-" + number + "\"}}}");
        Run.check(tree(hits).at("/hits/total/value").asLong(), 1, "the bare hits");
    }

    private double medianMillis(Run.Action action) throws Exception {
        List<Double> times = new ArrayList<>();
        for (int count = run.size(300, 1_000); count > 0; count--) {
            times.add(1e3 * Run.seconds(action));
        }
        return Result.median(times);
    }

    private Millrace start(String site) throws IOException {
        return run.millrace()
                .name(name)
                .site(site)
                .search(server.url())
                .view(Orders.VIEW.searchable())
                .start();
    }

    private static Json document(long number) {
        return Json.of(Orders.fold(null, Orders.paid(number)));
    }

    static void deleteIndexes(Http server, String name) {
        server.send("GET", "/_cat/indices/*" + name + "*?h=index&format=txt", "")
                .lines()
                .forEach(index -> server.send("DELETE", "/" + index.strip(), ""));
    }
}

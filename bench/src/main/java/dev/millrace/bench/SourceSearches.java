package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.postgres.Postgres;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.kafka.connect.data.Struct;

/** From a table's commits to hits in Elasticsearch, beside Debezium with a handler that writes to the server. */
final class SourceSearches {
    private static final int BULKS_IN_FLIGHT = 2;
    private static final int DELAY_ROWS = 1_000;
    private static final View<Json> VIEW = View.of("orders", Json.class)
            .source("orders")
            .field(Field.keyword("customer"))
            .field(Field.number("paid"))
            .field(Field.text("note"))
            .searchable();

    private final Http server = new Http(Run.server("ELASTICSEARCH"));
    private final String name = Run.freshName();
    private final Run run;
    private long reassigned;

    private SourceSearches(Run run) {
        this.run = run;
    }

    static void run(Run run) throws Exception {
        var searches = new SourceSearches(run);
        int rows = run.size(50_000, 200_000);
        run.compare(
                "source-elasticsearch", "rows/s", () -> searches.changes(rows), () -> searches.debeziumChanges(rows));
        run.warmUpSteps("source-delay", searches::delay, searches::debeziumDelay);
        run.compare("source-delay", "ms", searches::delay, searches::debeziumDelay);
    }

    private double changes(int rows) throws Exception {
        try (var table = new OrderTable(rows);
                Millrace millrace = follow(table)) {
            double seconds = Run.seconds(() -> {
                table.updateAll();
                Run.check(hits(millrace, "paid:1"), rows, "Millrace's hits");
            });
            millrace.sourceControl("orders").drop();
            return rows / seconds;
        } finally {
            Searches.deleteIndexes(server, name);
        }
    }

    private double debeziumChanges(int rows) throws Exception {
        String index = createIndex();
        var handled = new Semaphore(0);
        var slots = new Semaphore(BULKS_IN_FLIGHT);
        try (var table = new OrderTable(rows);
                var unused = new Debezium(table.database(), batch -> {
                    byte[] bulk = bulkOf(batch);
                    slots.acquireUninterruptibly();
                    var sent = server.sendAsync("POST", index + "/_bulk?filter_path=errors", bulk)
                            .whenComplete((reply, failure) -> {
                                slots.release();
                                handled.release(batch.size());
                            });
                })) {
            SourceIntake.awaitStreaming(table, handled);
            server.send("POST", index + "/_refresh", "");
            return rows
                    / Run.seconds(() -> {
                        table.updateAll();
                        SourceIntake.take(handled, rows);
                        server.send("POST", index + "/_refresh", "");
                        Run.check(bareHits(index, "paid", "1"), rows, "the bare hits");
                    });
        } finally {
            Searches.deleteIndexes(server, name);
        }
    }

    private double delay() throws Exception {
        try (var table = new OrderTable(DELAY_ROWS);
                Millrace millrace = follow(table)) {
            double millis = medianMillis(
                    table, customer -> Run.check(hits(millrace, "customer:" + customer), 1, "Millrace's hits"));
            millrace.sourceControl("orders").drop();
            return millis;
        } finally {
            Searches.deleteIndexes(server, name);
        }
    }

    private double debeziumDelay() throws Exception {
        String index = createIndex();
        var handled = new Semaphore(0);
        try (var table = new OrderTable(DELAY_ROWS);
                var unused = new Debezium(table.database(), batch -> {
                    server.sendAsync("POST", index + "/_bulk?refresh=true&filter_path=errors", bulkOf(batch))
                            .join();
                    handled.release(batch.size());
                })) {
            SourceIntake.awaitStreaming(table, handled);
            return medianMillis(table, customer -> {
                SourceIntake.take(handled, 1);
                Run.check(bareHits(index, "customer", customer), 1, "the bare hits");
            });
        } finally {
            Searches.deleteIndexes(server, name);
        }
    }

    /** Finds the order of a customer. */
    private interface Finder {
        void find(String customer) throws Exception;
    }

    private double medianMillis(OrderTable table, Finder finder) throws Exception {
        List<Double> times = new ArrayList<>();
        for (int count = run.size(300, 1_000); count > 0; count--) {
            String customer = table.reassign(++reassigned);
            times.add(1e3 * Run.seconds(() -> finder.find(customer)));
        }
        return Result.median(times);
    }

    /** Returns once the table's rows can be found. */
    private Millrace follow(OrderTable table) throws IOException {
        Millrace millrace = run.millrace()
                .name(name)
                .search(server.url())
                .source(Postgres.source("orders", table.database().address()))
                .view(VIEW)
                .start();
        Run.check(hits(millrace, ""), table.rows(), "Millrace's hits");
        return millrace;
    }

    private static long hits(Millrace millrace, String text) {
        return millrace.view(VIEW).after(Run.HEAD).search(text).total();
    }

    private String createIndex() {
        String index = "/" + name + "-bare";
        Searches.create(server, index, Searches.PLAIN_MAPPINGS);
        return index;
    }

    private long bareHits(String index, String field, String value) {
        Json query = Json.of(Map.of("query", Map.of("term", Map.of(field, value)), "track_total_hits", true));
        return Searches.tree(server.send("POST", index + "/_search", query.toString()))
                .at("/hits/total/value")
                .asLong();
    }

    private static byte[] bulkOf(List<Struct> rows) {
        var lines = new StringBuilder();
        for (Struct row : rows) {
            Map<String, Object> columns = new LinkedHashMap<>();
            row.schema().fields().forEach(column -> columns.put(column.name(), row.get(column)));
            lines.append(Searches.action(row.get("id").toString(), Json.of(columns)));
        }
        return lines.toString().getBytes(UTF_8);
    }
}

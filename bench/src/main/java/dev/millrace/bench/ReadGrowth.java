package dev.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.Millrace;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.view.Verification;
import dev.millrace.view.View;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The CPU that ten times the documents cost to page through, and to verify. */
final class ReadGrowth {
    private static final int PAGE = 100;
    private static final int FEW = 10_000;

    private ReadGrowth() {}

    static void run(Run run) throws Exception {
        if (run.wants("growth-pages")) {
            pages(run);
        }
        if (run.wants("growth-verify")) {
            verify(run);
        }
    }

    private static void pages(Run run) throws Exception {
        try (Millrace large = filled(run.millrace().view(Orders.VIEW), 10 * FEW);
                Millrace small = filled(run.millrace().view(Orders.VIEW), FEW)) {
            var passes = new AtomicLong();
            run.compare(
                    "growth-pages",
                    "CPU ms",
                    () -> pageMillis(large, 10 * FEW, passes),
                    () -> pageMillis(small, FEW, passes));
        }
    }

    /** Each pass has a filter of its own, which every row passes, so that it gains nothing from an earlier pass. */
    private static double pageMillis(Millrace millrace, int documents, AtomicLong passes) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long began = threads.getCurrentThreadCpuTime();
        for (String order : List.of("__key", "customer desc")) {
            Query query = Query.where("paid > ?", -passes.incrementAndGet())
                    .orderBy(order)
                    .limit(PAGE);
            Documents<Orders.Order> page = millrace.view(Orders.VIEW).query(query);
            long seen = page.documents().size();
            while (page.cursor() != null) {
                page = millrace.view(Orders.VIEW).query(query.cursor(page.cursor()));
                seen += page.documents().size();
            }
            Run.check(seen, documents, "documents paged through");
        }
        return (threads.getCurrentThreadCpuTime() - began) / 1e6;
    }

    private static void verify(Run run) throws Exception {
        var server = new Http(Run.server("ELASTICSEARCH"));
        String name = Run.freshName();
        View<Orders.Order> view = Orders.VIEW.searchable();
        try (Millrace large = filled(
                        run.millrace()
                                .name(name)
                                .site("large")
                                .search(server.url())
                                .view(view),
                        10 * FEW);
                Millrace small = filled(
                        run.millrace()
                                .name(name)
                                .site("small")
                                .search(server.url())
                                .view(view),
                        FEW)) {
            List.of(large, small)
                    .forEach(millrace -> millrace.view(view).after(Run.HEAD).search(""));
            run.compare(
                    "growth-verify",
                    "CPU ms",
                    () -> verifyMillis(large, server, 10 * FEW),
                    () -> verifyMillis(small, server, FEW));
        } finally {
            server.send("GET", "/_cat/indices/*" + name + "*?h=index&format=txt", "")
                    .lines()
                    .forEach(index -> server.send("DELETE", "/" + index.strip(), ""));
        }
    }

    private static double verifyMillis(Millrace millrace, Http server, int documents) {
        double began = cpuMillis(server);
        Verification verification = millrace.control(Orders.VIEW.name()).verify();
        Run.check(verification.checked() - verification.found(), documents, "sound documents");
        return cpuMillis(server) - began;
    }

    /** Of this process and the server together. */
    private static double cpuMillis(Http server) {
        JsonNode nodes = JsonCodec.tree(Json.parse(server.send("GET", "/_nodes/stats/process", "")));
        return nodes.findValue("total_in_millis").asLong()
                + ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toMillis();
    }

    private static Millrace filled(Millrace.Builder builder, int documents) {
        Millrace millrace = builder.start();
        Orders.fill(millrace.log(), documents, documents);
        Run.check(Orders.totalPaid(millrace), documents, "documents folded");
        return millrace;
    }
}

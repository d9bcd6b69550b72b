package dev.millrace.bench;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** On the embedded stores: a jq fold beside the same in Java, the time until a server is ready, and what it costs idle. */
final class Folds {
    private static final String FIRST_READ = "/views/orders/documents/order-0";

    private Folds() {}

    static void run(Run run) throws Exception {
        View<Json> inJq = new ViewDefinitions().compile(Orders.VIEW.name(), Orders.DEFINITION);
        if (run.wants("fold-jq")) {
            int events = run.size(100_000, 500_000);
            try (Millrace jq = filled(run.millrace().view(inJq), events, events / Orders.EVENTS_A_STREAM);
                    Millrace java = filled(run.millrace().view(Orders.VIEW), events, events / Orders.EVENTS_A_STREAM)) {
                run.compare(
                        "fold-jq",
                        "events/s",
                        () -> events / Orders.secondsToBuild(jq, ViewControl::rebuild),
                        () -> events / Orders.secondsToBuild(java, ViewControl::rebuild));
            }
        }
        if (Stream.of("ready", "first-read", "idle-cpu", "command-start").anyMatch(run::wants)) {
            int documents = run.size(100_000, 1_000_000);
            Path directory = run.freshDirectory();
            filled(Millrace.builder().data(directory.resolve("millrace-data")).view(inJq), documents, documents)
                    .close();
            run.measure("ready", "s", () -> secondsUntil(directory, ServerProcess.READY, 200));
            Path empty = run.freshDirectory();
            run.compare(
                    "first-read",
                    "s",
                    () -> secondsUntil(directory, FIRST_READ, 200),
                    () -> secondsUntil(empty, FIRST_READ, 404));
            try (var server = new ServerProcess(directory)) {
                run.measure("idle-cpu", "% of a core", () -> idlePercent(server, run.size(3_000, 5_000)));
                run.measure("command-start", "s", () -> Run.seconds(server::getByCommand));
            }
        }
    }

    private static Millrace filled(Millrace.Builder builder, int events, int streams) {
        Millrace millrace = builder.start();
        Orders.fill(millrace.log(), events, streams);
        Run.check(Orders.totalPaid(millrace), events, "the sum");
        return millrace;
    }

    private static double secondsUntil(Path directory, String path, int status) throws Exception {
        long began = System.nanoTime();
        var server = new ServerProcess(directory, path, status);
        double seconds = (System.nanoTime() - began) / 1e9;
        server.close();
        return seconds;
    }

    private static double idlePercent(ServerProcess server, int millis) throws InterruptedException {
        Duration before = server.cpuTime();
        Thread.sleep(millis);
        return 100.0 * server.cpuTime().minus(before).toMillis() / millis;
    }
}

package dev.millrace.bench;

import dev.millrace.json.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Ten times the events over the same keys, through the command line into a new server. */
final class Growth {
    private Growth() {}

    static void run(Run run) throws Exception {
        int events = run.size(20_000, 100_000);
        int keys = events / Orders.EVENTS_A_STREAM;
        Path small = file(run, events, keys);
        Path large = file(run, 10 * events, keys);
        run.compare("growth", "s", () -> seconds(run, large), () -> seconds(run, small));
    }

    /** Writes events as JSON Lines. */
    static Path file(Run run, int events, int keys) throws IOException {
        Path file = run.freshDirectory().resolve("events.jsonl");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int number = 0; number < events; number++) {
                out.write(
                        Json.of(Map.of("stream", "order-" + number % keys, "type", "Paid", "data", Orders.paid(number)))
                                + "\n");
            }
        }
        return file;
    }

    private static double seconds(Run run, Path file) throws Exception {
        try (var server = new ServerProcess(run.freshDirectory())) {
            return Run.seconds(() -> server.importAndFold(file));
        }
    }
}

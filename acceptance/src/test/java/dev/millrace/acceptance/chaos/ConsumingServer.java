package dev.millrace.acceptance.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.log.Filter;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.util.Map;

/** The server, and beside it a consumer that notes each event in a file that all members append to. */
public final class ConsumingServer {
    static final String JOURNAL = "consumed.txt";

    private ConsumingServer() {}

    /** Takes {@code serve --config FILE --port N}. */
    public static void main(String[] arguments) throws Exception {
        MillraceServer server = MillraceServer.start(
                Configuration.load(Path.of(arguments[2]), Map.of()).withPort(Integer.parseInt(arguments[4])));
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        try (var journal = new FileOutputStream(Path.of("..", JOURNAL).toFile(), true)) {
            server.millrace()
                    .consume(
                            "journal",
                            Filter.ALL,
                            event -> journal.write((event.stream() + " " + event.version() + "\n").getBytes(UTF_8)));
            Thread.currentThread().join();
        }
    }
}

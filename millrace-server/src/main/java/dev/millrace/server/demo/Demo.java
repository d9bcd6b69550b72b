package dev.millrace.server.demo;

import dev.millrace.failure.Code;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs real commands against a server of its own, prints each with its answer, and leaves nothing behind. */
public final class Demo {
    /** Long enough for a slow machine. */
    static final String WAIT = "30s";

    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.-]+");

    private final Stage stage;
    private final Path directory;
    private final String url;

    /** Where the demo is shown. */
    public interface Stage {
        void say(String text);

        /** Runs a command of the command line against a server, and returns whether it succeeded. */
        boolean execute(Path directory, String url, String... arguments);
    }

    private Demo(Stage stage, Path directory, String url) {
        this.stage = stage;
        this.directory = directory;
        this.url = url;
    }

    public static void play(Stage stage) throws IOException {
        Path directory = Files.createTempDirectory("millrace-demo-");
        var onInterrupt = new Thread(() -> delete(directory));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            Path settings = Files.writeString(directory.resolve("millrace.yaml"), Shop.FIRST_VIEW);
            Files.writeString(directory.resolve("version-2.yaml"), Shop.SECOND_VIEW);
            Files.writeString(directory.resolve("orders.csv"), Shop.history());
            stage.say("# A view folds each order's events into one document.\n\n$ cat millrace.yaml\n" + Shop.FIRST_VIEW
                    + "\n$ millrace serve --port 0 &");
            try (MillraceServer server =
                    MillraceServer.start(Configuration.load(settings, Map.of()).withPort(0))) {
                stage.say("Listening on " + server.url());
                var demo = new Demo(stage, directory, server.url());
                demo.writeAndRead();
                demo.changeWhileServing();
            }
            stage.say(
                    "\n# That was the tour, and its files are deleted. `millrace serve` starts a server of your own.");
        } finally {
            delete(directory);
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
    }

    private void writeAndRead() {
        String[] importing = {
            "import",
            "orders.csv",
            "--stream",
            "order-{order}",
            "--type",
            "{event}",
            "--time",
            "{time}",
            "--numbers",
            "amount"
        };
        stage.say("\n# Events go in once, however often they are imported.");
        run(importing);
        run(importing);
        run("read", "order-7");
        stage.say("\n# Documents come out by key, by filter, by search and by SQL.");
        run("get", "orders", "order-7", "--wait", WAIT);
        run("query", "orders", "customer = 'ada' AND paid > 93", "--order", "paid desc");
        run("search", "orders", "copper kettle", "--limit", "3", "--wait", WAIT);
        run("sql", "SELECT customer, count(*), sum(paid) FROM orders GROUP BY customer ORDER BY customer");
        stage.say("\n# A read sees every write before it.");
        run("append", "order-7", "Paid", "{\"amount\": 0.10}");
        run("get", "orders", "order-7");
    }

    private void changeWhileServing() {
        stage.say("\n# From here on a shopper keeps placing orders, and reads each back by key and by search.");
        try (var shopper = new Shopper(url)) {
            run("reindex", "orders", "--wait");
            stage.say(
                    "\n# Version 2 of the view adds paidAt. It is built beside version 1, which serves until the switch.");
            run("apply", "version-2.yaml", "--wait");
            run("get", "orders", "order-8", "--wait", WAIT);
            stage.say("\n# And back again.");
            run("rollback", "orders", "--wait");
            run("get", "orders", "order-8", "--wait", WAIT);
            stage.say("\n# Orders placed meanwhile: " + shopper.finish()
                    + ". No read failed or was stale. A replay of the log checks all copies:");
        }
        run("verify", "orders");
    }

    private void run(String... arguments) {
        stage.say("\n$ millrace " + Stream.of(arguments).map(Demo::quoted).collect(Collectors.joining(" ")));
        if (!stage.execute(directory, url, arguments)) {
            throw Code.WRONG_STATE.failure("the demo stops here, because that command failed");
        }
    }

    private static String quoted(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : word.contains("'") ? "\"" + word + "\"" : "'" + word + "'";
    }

    private static void delete(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

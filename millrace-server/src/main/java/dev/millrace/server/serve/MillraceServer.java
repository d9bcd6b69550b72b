package dev.millrace.server.serve;

import dev.millrace.Health;
import dev.millrace.Millrace;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.task.Daemons;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.http.HttpApi;
import dev.millrace.server.http.HttpListener;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Millrace with its HTTP API. */
public final class MillraceServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MillraceServer.class);
    private static final Duration LIVENESS_POLL = Duration.ofSeconds(1);

    /** Longer than draining requests, stopping tasks and migrating partitions can take together. */
    private static final Duration CLOSING_LIMIT = Duration.ofMinutes(3);

    private static final Duration FAILED_CLOSING_LIMIT = Duration.ofSeconds(20);

    private final Metrics metrics;
    private final Millrace millrace;
    private final HttpApi http;

    private MillraceServer(Metrics metrics, Millrace millrace, HttpApi http) {
        this.metrics = metrics;
        this.millrace = millrace;
        this.http = http;
    }

    /**
     * Starts Millrace and returns once the port answers. Views may still be loading; {@code /health/ready} tells.
     *
     * @throws MillraceException if a setting cannot be used, or the port or the data directory is taken. Nothing is left
     *     open then
     */
    public static MillraceServer start(Configuration configuration) {
        return start(configuration, millrace -> {});
    }

    private static MillraceServer start(Configuration configuration, Consumer<Millrace> prepare) {
        var listener = new HttpListener(configuration.http());
        var metrics = new Metrics();
        Millrace millrace = null;
        try {
            millrace = configuration.builder().meters(metrics.registry()).start();
            if (millrace.collections().isEmpty()) {
                // A server without collections needs its log, so it is opened now to report any failure at the start.
                millrace.log();
            }
            prepare.accept(millrace);
            return new MillraceServer(metrics, millrace, HttpApi.start(millrace, listener, metrics.registry()));
        } catch (RuntimeException failure) {
            try (metrics;
                    Millrace started = millrace) {
                throw failure;
            }
        }
    }

    /**
     * Serves until the process gets SIGTERM or SIGINT, then closes and returns, so that the caller can exit with 0. It
     * takes those signals over, so it is for a process that is Millrace's own.
     *
     * @throws MillraceException {@code unavailable} once the grid has stopped by itself, so that the process exits and is
     *     started again
     */
    public static void runUntilTerminated(Configuration configuration) {
        runUntilTerminated(configuration, millrace -> {}, server -> {});
    }

    /**
     * Serves as {@link #runUntilTerminated(Configuration)} does.
     *
     * @param prepare is called before the port answers
     * @param watch is called every second
     */
    public static void runUntilTerminated(
            Configuration configuration, Consumer<Millrace> prepare, Consumer<MillraceServer> watch) {
        Signal terminated = Termination.requested();
        try (MillraceServer server = start(configuration, prepare)) {
            LOG.info("Listening on {}", server.url());
            Health health = server.millrace.health();
            while (health.live() && terminated.count() == 0) {
                watch.accept(server);
                terminated.awaitChange(0, LIVENESS_POLL);
                health = server.millrace.health();
            }
            haltAfter(health.live() ? CLOSING_LIMIT : FAILED_CLOSING_LIMIT);
            if (!health.live()) {
                throw Code.UNAVAILABLE.failure(String.join("; ", health.reasons()));
            }
        }
    }

    /** Ends the process if closing hangs. That loses nothing, as a kill loses nothing. */
    private static void haltAfter(Duration limit) {
        Daemons.named("halt")
                .newThread(() -> {
                    try {
                        new Signal().awaitChange(0, limit);
                        LOG.error("The server did not close within {} s, and exits without that", limit.toSeconds());
                    } finally {
                        Runtime.getRuntime().halt(1);
                    }
                })
                .start();
    }

    /** Returns the API's address, with the port that was bound and no slash at the end. */
    public String url() {
        return http.url();
    }

    public Millrace millrace() {
        return millrace;
    }

    /** Lets requests in flight finish for up to 10 seconds, ends live streams, and closes Millrace. */
    @Override
    public void close() {
        try (metrics;
                millrace) {
            http.close();
        }
    }
}

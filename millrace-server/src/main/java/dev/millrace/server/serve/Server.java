package dev.millrace.server.serve;

import dev.millrace.Millrace;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.http.HttpApi;
import dev.millrace.server.http.Listener;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Millrace with its HTTP API. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final Metrics metrics;
    private final Millrace millrace;
    private final HttpApi http;

    private Server(Metrics metrics, Millrace millrace, HttpApi http) {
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
    public static Server start(Configuration configuration) {
        var listener = new Listener(configuration.http());
        var metrics = new Metrics();
        Millrace millrace = null;
        try {
            millrace = configuration.builder().meters(metrics.registry()).start();
            return new Server(metrics, millrace, HttpApi.start(millrace, listener, metrics.registry()));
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
     */
    public static void runUntilTerminated(Configuration configuration) {
        CompletableFuture<Void> terminated = Termination.requested();
        try (Server server = start(configuration)) {
            LOG.info("Listening on {}", server.url());
            terminated.join();
        }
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

package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import dev.millrace.server.http.route.ApiRoutes;
import dev.millrace.server.http.route.LiveEvents;
import dev.millrace.server.http.route.LivePages;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP API of a running Millrace, listening. */
public final class HttpApi implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpApi.class);

    /** Threads for probes and for I/O, in addition to those that run routes. */
    private static final int SPARE_THREADS = 64;

    /** The idle timeout while the limit on connections is reached. */
    private static final Duration CROWDED_IDLE = Duration.ofSeconds(2);

    private final GracefulHandler inFlight = new GracefulHandler();
    private final HttpLimits limits;
    private final LiveEvents live;
    private final LivePages pages;
    private final List<Route> routes;
    private final Server jetty;
    private final String url;

    HttpApi(Millrace millrace, HttpListener listener, PrometheusMeterRegistry meters, HttpLimits limits) {
        this.limits = limits;
        live = new LiveEvents(millrace.log(), limits, meters);
        pages = new LivePages(millrace, limits);
        routes = ApiRoutes.all(millrace, meters, limits, live, pages);
        inFlight.setHandler(new ApiHandler(routes, listener.access(), limits, meters));
        var deadline = new HeaderDeadline(inFlight, limits.idleTimeout().multipliedBy(2));
        var threads = new QueuedThreadPool(3 * limits.requests() + limits.queries() + SPARE_THREADS, 8);
        threads.setName("millrace-http");
        jetty = new Server(threads);
        jetty.setHandler(deadline);
        jetty.setErrorHandler(new JettyErrors());
        url = listener.open(jetty, limits.idleTimeout(), deadline);
        var limit = new NetworkConnectionLimit(limits.connections(), jetty);
        limit.setEndPointIdleTimeout(CROWDED_IDLE.toMillis());
        jetty.addBean(limit);
        LifeCycle.start(jetty);
    }

    /**
     * Starts to listen, with limits that fit this JVM's heap.
     *
     * @param meters where the API's own meters go, and what {@code /metrics} shows
     * @throws MillraceException {@code invalid_configuration} if the port cannot be had
     */
    public static HttpApi start(Millrace millrace, HttpListener listener, PrometheusMeterRegistry meters) {
        return new HttpApi(
                millrace,
                listener,
                meters,
                HttpLimits.ofHeap(Runtime.getRuntime().maxMemory()));
    }

    /** Returns the address, with the port that was bound and no slash at the end. */
    public String url() {
        return url;
    }

    /** Refuses new requests, ends live streams, lets requests in flight finish, and stops. Millrace stays open. */
    @Override
    public void close() {
        CompletableFuture<Void> drained = inFlight.shutdown();
        live.end();
        pages.end();
        try {
            drained.get(limits.drain().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException e) {
            LOG.warn("Stopping with {} requests unfinished", inFlight.getCurrentRequestCount());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            LifeCycle.stop(jetty);
        }
    }

    List<Route> routes() {
        return routes;
    }
}

package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.failure.MillraceException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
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

    /** Beyond those in counted handlers: for probes, and for moving bytes. */
    private static final int SPARE_THREADS = 64;

    /** While all connections are taken, idle ones make way for new ones this soon. */
    private static final Duration CROWDED_IDLE = Duration.ofSeconds(2);

    private final GracefulHandler inFlight = new GracefulHandler();
    private final Capacity capacity;
    private final LiveEvents live;
    private final List<Route> routes;
    private final Server jetty;
    private final String url;

    HttpApi(Millrace millrace, Listener listener, PrometheusMeterRegistry meters, Capacity capacity) {
        this.capacity = capacity;
        live = new LiveEvents(millrace.log(), capacity, meters);
        routes = routes(millrace, meters, capacity, live);
        inFlight.setHandler(new Exchanges(routes, listener.access(), capacity, meters));
        var deadline = new HeaderDeadline(inFlight, capacity.patience().multipliedBy(2));
        var threads = new QueuedThreadPool(3 * capacity.requests() + SPARE_THREADS, 8);
        threads.setName("millrace-http");
        jetty = new Server(threads);
        jetty.setHandler(deadline);
        jetty.setErrorHandler(new JettyErrors());
        url = listener.open(jetty, capacity.patience(), deadline);
        var limit = new NetworkConnectionLimit(capacity.connections(), jetty);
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
    public static HttpApi start(Millrace millrace, Listener listener, PrometheusMeterRegistry meters) {
        return new HttpApi(
                millrace, listener, meters, Capacity.ofHeap(Runtime.getRuntime().maxMemory()));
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
        try {
            drained.get(capacity.drain().toMillis(), TimeUnit.MILLISECONDS);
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

    private static List<Route> routes(
            Millrace millrace, PrometheusMeterRegistry meters, Capacity capacity, LiveEvents live) {
        Turns logPages = Turns.forPages(capacity);
        Turns gridPages = Turns.forPages(capacity);
        return Stream.of(
                        new AppendRoutes(millrace.log()).routes(),
                        new LogRoutes(millrace.log(), logPages, Turns.forItems(capacity)).routes(),
                        live.routes(),
                        new ReadRoutes(millrace, gridPages, capacity).routes(),
                        new ViewRoutes(millrace, logPages).routes(),
                        new CollectionRoutes(millrace, gridPages, Turns.forItems(capacity)).routes(),
                        new ServerRoutes(millrace, meters).routes(),
                        ConsoleRoutes.routes())
                .flatMap(List::stream)
                .toList();
    }
}

package dev.millrace.server.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.JsonCodec;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.task.Daemons;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/**
 * The log as server-sent events. Each subscriber has a thread of its own, outside the pool that serves requests, and
 * holds one batch at most; the log is its buffer. One that stops reading is cut off by the connection's time-out.
 */
final class LiveEvents {
    private final Log log;
    private final Duration heartbeat;
    private final Semaphore places;
    private final Set<Feed> feeds = ConcurrentHashMap.newKeySet();
    private volatile boolean ended;

    LiveEvents(Log log, Capacity capacity, MeterRegistry meters) {
        this.log = log;
        this.heartbeat = capacity.heartbeat();
        this.places = new Semaphore(capacity.subscribers());
        Gauge.builder("millrace.http.subscribers", feeds, Set::size)
                .description("Live streams open")
                .register(meters);
    }

    List<Route> routes() {
        return List.of(
                Route.get("/events/live", Role.READ, this::subscribe).taking("after", "stream", "streams", "types"));
    }

    /** Ends every stream, also one whose client has stopped reading. Clients come back with {@code Last-Event-ID}. */
    void end() {
        ended = true;
        feeds.forEach(Feed::end);
    }

    private Answer subscribe(Call call) {
        Position after = call.header("Last-Event-ID")
                .filter(id -> !id.isEmpty())
                .map(id -> Call.position("Last-Event-ID", id))
                .or(() -> call.text("after").map(text -> Call.positionOrHead("after", text, log)))
                .orElse(Position.START);
        Filter filter = call.filter();
        if (call.isHead()) {
            return Reply.of(Feed.CONTENT_TYPE, new byte[0]);
        }
        Subscription subscription = log.subscribe(after, filter);
        if (!places.tryAcquire()) {
            subscription.close();
            throw Problems.overloaded("live subscribers");
        }
        return new Feed(subscription, after);
    }

    private final class Feed implements Answer {
        static final String CONTENT_TYPE = "text/event-stream";

        private final Subscription subscription;
        private final Position start;

        /** The connection, while a write to it may be blocked. */
        private volatile @Nullable EndPoint writing;

        Feed(Subscription subscription, Position start) {
            this.start = start;
            this.subscription = subscription;
        }

        @Override
        public CompletableFuture<Void> send(Response response) {
            return CompletableFuture.runAsync(
                    () -> run(response),
                    task -> Daemons.named("live").newThread(task).start());
        }

        void end() {
            subscription.close();
            EndPoint connection = writing;
            if (connection != null) {
                connection.close();
            }
        }

        private void run(Response response) {
            feeds.add(this);
            try (subscription) {
                response.getHeaders().put("Content-Type", CONTENT_TYPE).put("X-Accel-Buffering", "no");
                JsonGenerator out = JsonCodec.MAPPER.createGenerator(Content.Sink.asOutputStream(response));
                out.setRootValueSeparator(null);
                // With no data it is no event, but a client that reconnects before the first one comes back with it.
                out.writeRaw("id: " + start + "\n\n");
                out.flush();
                while (!ended) {
                    List<Event> events = subscription.poll(heartbeat);
                    writing = response.getRequest()
                            .getConnectionMetaData()
                            .getConnection()
                            .getEndPoint();
                    if (!ended) {
                        write(events, out);
                    }
                    writing = null;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (MillraceException e) {
                if (!ended) {
                    throw e;
                }
            } finally {
                feeds.remove(this);
                places.release();
            }
        }

        private static void write(List<Event> events, JsonGenerator out) throws IOException {
            if (events.isEmpty()) {
                out.writeRaw(":\n\n");
            }
            for (Event event : events) {
                out.writeRaw("id: " + event.position() + "\ndata: ");
                EventJson.write(event, out);
                out.writeRaw("\n\n");
            }
            out.flush();
        }
    }
}

package dev.millrace.server.http.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectWriter;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.task.Daemons;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.ApiResponse;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.ChunkedBuffer;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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
 * holds one batch at most; the log is its buffer. A batch counts against the memory for reads, and while that is full it
 * stays in the log. One that stops reading is cut off by the connection's time-out.
 */
public final class LiveEvents {
    private static final ObjectWriter WRITER = JsonCodec.builder().build().writer();
    private static final Backoff FULL_PAUSES = Backoff.ofMillis(100, 1_000);

    private final Log log;
    private final Duration heartbeat;
    private final Semaphore permits;
    private final ReadPermits batches;
    private final ByteBudget memory;
    private final Set<EventStream> streams = ConcurrentHashMap.newKeySet();
    private volatile boolean ended;

    public LiveEvents(Log log, HttpLimits limits, MeterRegistry meters) {
        this.log = log;
        this.heartbeat = limits.heartbeat();
        this.batches = ReadPermits.forItems(limits);
        this.memory = limits.reads();
        this.permits = new Semaphore(limits.subscribers());
        Gauge.builder("millrace.http.subscribers", streams, Set::size)
                .description("Live streams open")
                .register(meters);
    }

    List<Route> routes() {
        return List.of(Route.get("/events/live", AccessRole.READ, this::subscribe)
                .taking("caughtUp", "after", "stream", "streams", "types", "type", "tag"));
    }

    boolean hasEnded() {
        return ended;
    }

    /** Ends every stream, also one whose client has stopped reading. Clients come back with {@code Last-Event-ID}. */
    public void end() {
        ended = true;
        streams.forEach(EventStream::end);
    }

    private ApiResponse subscribe(ApiRequest call) {
        Position after = call.lastEventId()
                .or(() -> call.text("after").map(text -> ApiRequest.positionOrHead("after", text, log)))
                .orElse(Position.START);
        Filter filter = call.filter();
        boolean owesNotice = call.flag("caughtUp");
        if (call.isHead()) {
            return BufferedReply.of(EventStream.CONTENT_TYPE, new byte[0]);
        }
        Subscription subscription = log.subscribe(after, filter);
        if (!permits.tryAcquire()) {
            subscription.close();
            throw HttpErrors.overloaded("live subscribers");
        }
        return new EventStream(subscription, after, owesNotice);
    }

    private final class EventStream implements ApiResponse {
        static final String CONTENT_TYPE = "text/event-stream";

        private final Subscription subscription;
        private final Position start;
        /** Whether the client has yet to be told that it has had the backlog. */
        private boolean owesNotice;

        /** The connection, while a write to it may be blocked. */
        private volatile @Nullable EndPoint writing;

        EventStream(Subscription subscription, Position start, boolean owesNotice) {
            this.owesNotice = owesNotice;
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
            streams.add(this);
            try (subscription) {
                response.getHeaders().put("Content-Type", CONTENT_TYPE).put("X-Accel-Buffering", "no");
                OutputStream out = new BufferedOutputStream(Content.Sink.asOutputStream(response));
                // A message without data is not an event. It sets the id with which the client reconnects.
                out.write(("id: " + start + "\n\n").getBytes(UTF_8));
                out.flush();
                while (!ended) {
                    ReadScope scope = ReadScope.open(memory, () -> ended);
                    try (scope) {
                        ChunkedBuffer messages = nextMessages();
                        writing = response.getRequest()
                                .getConnectionMetaData()
                                .getConnection()
                                .getEndPoint();
                        if (!ended) {
                            messages.read().transferTo(out);
                            out.flush();
                        }
                        writing = null;
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (MillraceException e) {
                if (!ended) {
                    throw e;
                }
            } finally {
                streams.remove(this);
                permits.release();
            }
        }

        /** Returns the next batch, or a heartbeat if there is none or no room for it. */
        private ChunkedBuffer nextMessages() {
            if (owesNotice && subscription.isCaughtUp()) {
                owesNotice = false;
                return new ChunkedBuffer().add("event: caught-up\ndata: {}\n\n".getBytes(UTF_8));
            }
            var wait = new Wait(heartbeat, FULL_PAUSES);
            do {
                try {
                    return batches.take(() -> messages(subscription.poll(heartbeat)));
                } catch (MillraceException e) {
                    if (e.code() != Code.OVERLOADED) {
                        throw e;
                    }
                    wait.pause();
                }
            } while (!wait.isOver());
            return messages(List.of());
        }

        private static ChunkedBuffer messages(List<Event> events) {
            var messages = new ChunkedBuffer();
            for (Event event : events) {
                messages.add(("id: " + event.position() + "\ndata: ").getBytes(UTF_8));
                try {
                    WRITER.writeValue(messages, event);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                messages.add("\n\n".getBytes(UTF_8));
            }
            return events.isEmpty() ? messages.add(":\n\n".getBytes(UTF_8)) : messages;
        }
    }
}

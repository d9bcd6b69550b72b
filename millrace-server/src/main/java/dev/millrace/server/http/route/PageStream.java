package dev.millrace.server.http.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.server.http.message.ApiResponse;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.ChunkedBuffer;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.view.Live;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * One client's live query. It asks for the next state only once the last has been written, so it holds one message at most, and no
 * thread. That message counts against the memory for reads. A client that stops reading is cut off by the connection's time-out.
 */
final class PageStream implements ApiResponse, Flow.Subscriber<Live<?>> {
    static final String CONTENT_TYPE = "text/event-stream";

    private static final Backoff FULL_PAUSES = Backoff.ofMillis(50, 500);

    private final HttpLimits limits;
    private final ReadPermits writers;
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<Void> firstPage = new CompletableFuture<>();
    private final CompletableFuture<Response> response = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** The last write that has been queued. */
    private CompletableFuture<?> written = response;

    /** A message's data: what the plain route answers, with one more property while that is stale. */
    private record Data(
            @JsonUnwrapped Object page,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String stale) {}

    @SuppressWarnings("FutureReturnValueIgnored") // None of these steps fails.
    PageStream(HttpLimits limits, ReadPermits writers, Consumer<PageStream> onEnd) {
        this.limits = limits;
        this.writers = writers;
        ended.whenComplete((none, failure) -> {
            firstPage.completeExceptionally(HttpErrors.stopping(null));
            response.cancel(false);
            subscription.thenAccept(Flow.Subscription::cancel);
            onEnd.accept(this);
        });
    }

    /** Subscribes, and waits for the first page, so that a failure before it is an ordinary reply. */
    void open(Flow.Publisher<? extends Live<?>> pages) {
        try {
            pages.subscribe(this);
            var arrival = new Signal();
            CompletableFuture<Void> first = firstPage.whenComplete((none, failure) -> arrival.raise());
            while (!firstPage.isDone()) {
                arrival.awaitChange(0, Duration.ofNanos(ReadScope.POLL_NANOS));
                ReadScope.current().check();
            }
            first.join();
        } catch (RuntimeException | Error e) {
            end();
            throw e;
        }
    }

    /** Ends it, also if its client has stopped reading. */
    synchronized void end() {
        if (!ended.isDone() && response.isDone() && !written.isDone()) {
            response.join()
                    .getRequest()
                    .getConnectionMetaData()
                    .getConnection()
                    .getEndPoint()
                    .close();
            ended.completeExceptionally(new EofException("the server is stopping"));
        }
        ended.complete(null);
    }

    @Override
    public CompletableFuture<Void> send(Response target) {
        target.getHeaders().put("Content-Type", CONTENT_TYPE).put("X-Accel-Buffering", "no");
        response.complete(target);
        scheduleHeartbeat(target);
        return ended;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(1);
    }

    @Override
    public void onNext(Live<?> state) {
        ByteBudget.Reservation memory = limits.reads().share();
        try {
            write(messageOf(state, memory), () -> {
                memory.release();
                subscription.join().request(1);
            });
            firstPage.complete(null);
        } catch (RuntimeException | Error e) {
            memory.release();
            onError(e);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!firstPage.completeExceptionally(failure)) {
            write(message("event: error", HttpErrors.of(failure).body()), this::onComplete);
        }
    }

    @Override
    public void onComplete() {
        ended.complete(null);
    }

    /** Waits for room in the memory for reads. If none comes, the client is told, rather than left with an old page. */
    private ChunkedBuffer messageOf(Live<?> state, ByteBudget.Reservation memory) {
        for (var wait = new Wait(limits.heartbeat(), FULL_PAUSES); ; wait.pause()) {
            ReadScope scope = ReadScope.open(limits.reads(), ended::isDone);
            try (scope) {
                ChunkedBuffer data = writers.take(() -> BufferedReply.json(new Data(state.page(), state.stale()))
                        .body());
                memory.take(data.size());
                return message("id: " + state.position(), data);
            } catch (MillraceException e) {
                if (e.code() != Code.OVERLOADED || wait.isOver()) {
                    throw e;
                }
            }
        }
    }

    private static ChunkedBuffer message(String field, ChunkedBuffer data) {
        return text(field + "\ndata: ").add(data).add("\n\n".getBytes(UTF_8));
    }

    private static ChunkedBuffer text(String text) {
        return new ChunkedBuffer().add(text.getBytes(UTF_8));
    }

    private void scheduleHeartbeat(Response target) {
        target.getRequest().getComponents().getScheduler().schedule(() -> beat(target), limits.heartbeat());
    }

    private synchronized void beat(Response target) {
        if (!ended.isDone()) {
            if (written.isDone()) {
                write(text(":\n\n"), () -> {});
            }
            scheduleHeartbeat(target);
        }
    }

    /** Queues a write, and then runs something, also if it fails. */
    private synchronized void write(ChunkedBuffer message, Runnable then) {
        written = written.thenCompose(earlier -> ended.isDone() ? ended : copy(message, response.join()))
                .whenComplete((none, failure) -> {
                    if (failure != null) {
                        ended.completeExceptionally(failure);
                    }
                    then.run();
                });
    }

    private static CompletableFuture<Void> copy(ChunkedBuffer message, Response target) {
        Content.Sink unending = (last, bytes, callback) -> target.write(false, bytes, callback);
        return Callback.Completable.with(sent -> Content.copy(message.source(), unending, sent));
    }
}

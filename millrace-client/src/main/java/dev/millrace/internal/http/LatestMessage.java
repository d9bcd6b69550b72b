package dev.millrace.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.json.Json;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpHeaders;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Receives server-sent events as fast as they come, and keeps only the latest. It is taken from by one thread. */
public final class LatestMessage implements Flow.Subscriber<List<ByteBuffer>>, AutoCloseable {
    private final Duration mostSilence;
    private final Runnable onSilence;
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final AtomicReference<@Nullable Message> latest = new AtomicReference<>();
    private final Signal changed = new Signal();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final Map<String, String> fields = new HashMap<>();
    private volatile long heardAt = System.nanoTime();
    private volatile @Nullable MillraceException end;

    /** One whole message. */
    public record Message(String id, Json data) {}

    LatestMessage(Duration mostSilence, Runnable onSilence) {
        this.mostSilence = mostSilence;
        this.onSilence = onSilence;
    }

    /** Returns the latest message, or null if none comes shortly. Once the stream has ended or fallen silent, it throws why. */
    public @Nullable Message take() {
        long seen = changed.count();
        MillraceException failure = end;
        Message message = latest.getAndSet(null);
        if (message != null) {
            return message;
        }
        if (failure != null) {
            throw failure;
        }
        if (System.nanoTime() - heardAt > mostSilence.toNanos()) {
            onSilence.run();
            throw Code.UNAVAILABLE.failure("the server has fallen silent");
        }
        changed.awaitChange(seen, Duration.ofNanos(ReadScope.POLL_NANOS));
        return null;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        heardAt = System.nanoTime();
        given.request(Long.MAX_VALUE);
        subscription.complete(given);
    }

    @Override
    public void onNext(List<ByteBuffer> pieces) {
        heardAt = System.nanoTime();
        for (ByteBuffer piece : pieces) {
            byte[] bytes = new byte[piece.remaining()];
            piece.get(bytes);
            int start = 0;
            for (int i = 0; i < bytes.length; i++) {
                if (bytes[i] == '\n') {
                    line.write(bytes, start, i - start);
                    start = i + 1;
                    endLine();
                }
            }
            line.write(bytes, start, bytes.length - start);
        }
    }

    @Override
    public void onError(Throwable cause) {
        endWith(Code.UNAVAILABLE.failure("the connection to the server was lost", cause));
    }

    @Override
    public void onComplete() {
        endWith(Code.UNAVAILABLE.failure("the server has ended the connection"));
    }

    @Override
    public void close() {
        var unused = subscription.thenAccept(Flow.Subscription::cancel);
    }

    /** Only an empty line shows that a message is complete. */
    private void endLine() {
        String[] field = line.toString(UTF_8).split(":", 2);
        line.reset();
        if (field.length == 2) {
            fields.put(field[0], field[1].strip());
            return;
        }
        String data = fields.get("data");
        if (data != null && "error".equals(fields.get("event"))) {
            endWith(CallFailures.typed(
                    JsonObject.of(Json.trusted(data.getBytes(UTF_8))),
                    HttpHeaders.of(Map.of(), (name, value) -> true)));
        } else if (data != null && !fields.containsKey("event")) {
            latest.set(new Message(fields.getOrDefault("id", ""), Json.trusted(data.getBytes(UTF_8))));
            changed.raise();
        }
        fields.clear();
    }

    private void endWith(MillraceException failure) {
        if (end == null) {
            end = failure;
        }
        changed.raise();
    }
}

package dev.millrace.server.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.server.http.message.ChunkedBuffer;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.HttpRefusal;
import dev.millrace.server.http.message.HttpRefusal.HttpCode;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.content.ContentSourceCompletableFuture;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's body as it arrives. A body that never ends holds no thread, and only the bytes sent so far.
 *
 * <p>Jetty's {@code SizeLimitHandler} closes the connection on a client that is still sending, which the client sees as a
 * broken pipe and not as a 413. So the limit is checked here, and the rest of a refused body is read and discarded.
 */
final class BodyReceiver {
    private static final long DISCARDED_BYTES = 256 << 20;
    private static final Pattern JSON = Pattern.compile("(?i)application/([\\w.-]+\\+)?json\\s*(;.*)?");

    private final ChunkedBuffer body = new ChunkedBuffer();
    private final Request request;
    private final ByteBudget.Reservation share;
    private final MinimumRate pace;
    private boolean complete;
    private boolean moreIsComing;
    private long arrived;

    BodyReceiver(Request request, ByteBudget.Reservation share, Duration grace) {
        this.request = request;
        this.share = share;
        pace = new MinimumRate(grace);
        complete = request.getLength() <= 0 && !request.getHeaders().contains("Transfer-Encoding");
        moreIsComing = !complete && !request.getHeaders().contains("Expect");
    }

    /** Starts to read, unless the headers alone are a reason to refuse. */
    CompletableFuture<ChunkedBuffer> receive() {
        if (complete) {
            return CompletableFuture.completedFuture(body);
        }
        checkSize(request.getLength());
        HttpFields headers = request.getHeaders();
        if (!JSON.matcher(Objects.toString(headers.get("Content-Type"), "")).matches()
                || headers.contains("Content-Encoding")) {
            throw new HttpRefusal(
                    HttpCode.UNSUPPORTED_MEDIA_TYPE,
                    "the body is not declared as plain JSON; send Content-Type: application/json, uncompressed");
        }
        return read(this::keep);
    }

    boolean isComplete() {
        return complete;
    }

    /** Discards the rest of a refused body, because most clients send all of it before they read the reply. */
    CompletableFuture<?> discardRest() {
        return moreIsComing
                ? read(chunk -> {}).exceptionally(failure -> body)
                : CompletableFuture.completedFuture(body);
    }

    /** Frees the bytes, once they have been used or refused. */
    void release() {
        body.clear();
        share.release();
    }

    private CompletableFuture<ChunkedBuffer> read(Consumer<Content.Chunk> each) {
        var reading = new ContentSourceCompletableFuture<ChunkedBuffer>(request, InvocationType.BLOCKING) {
            @Override
            protected @Nullable ChunkedBuffer parse(Content.Chunk chunk) throws TimeoutException {
                arrived += chunk.remaining();
                complete = chunk.isLast();
                moreIsComing = !complete;
                pace.check(chunk.remaining());
                if (arrived > DISCARDED_BYTES) {
                    throw new TimeoutException("the refused body does not end");
                }
                each.accept(chunk);
                return complete ? body : null;
            }
        };
        reading.parse();
        return reading.exceptionally(failure -> {
            if (failure instanceof MillraceException refusal) {
                throw refusal;
            }
            moreIsComing = false;
            throw failure instanceof TimeoutException
                    ? new HttpRefusal(
                            HttpCode.REQUEST_TIMEOUT, "the body arrived too slowly; nothing was done, so send it again")
                    : HttpErrors.invalid("the body was cut off or badly chunked; send it again");
        });
    }

    private void keep(Content.Chunk chunk) {
        checkSize(arrived);
        if (!share.tryTake(chunk.remaining() + ChunkedBuffer.OVERHEAD_BYTES)) {
            throw HttpErrors.overloaded("bytes of requests in flight");
        }
        body.add(BufferUtil.toArray(chunk.getByteBuffer()));
    }

    private static void checkSize(long bytes) {
        if (bytes > HttpLimits.BODY_BYTES) {
            throw Code.TOO_LARGE.failure(
                    "the body is larger than " + (HttpLimits.BODY_BYTES >> 20) + " MiB; send it in several requests");
        }
    }
}

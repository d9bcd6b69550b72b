package dev.millrace.server.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.http.Refusal.Reason;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * Takes in a request's body as it arrives. One that never finishes holds no thread, and only the bytes it has sent. The
 * container calls it from one thread at a time.
 */
final class BodyReceiver implements ReadListener {
    private static final int READ_BYTES = 16 << 10;
    private static final long DISCARDED_BYTES = 256 << 20;
    private static final Pattern JSON = Pattern.compile("(?i)application/([\\w.-]+\\+)?json\\s*(;.*)?");

    private final CompletableFuture<Chunks> received = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Chunks body = new Chunks();
    private final HttpServletRequest request;
    private final ByteBudget.Share share;
    private final Pace pace;
    private boolean listening;
    private boolean whole;
    private long arrived;

    BodyReceiver(HttpServletRequest request, ByteBudget.Share share, Pace pace) {
        this.request = request;
        this.share = share;
        this.pace = pace;
        if (request.getContentLengthLong() <= 0 && request.getHeader("Transfer-Encoding") == null) {
            onAllDataRead();
        }
    }

    /** Starts to receive, unless the headers alone are reason to refuse. */
    CompletableFuture<Chunks> receive() {
        if (whole) {
            return received;
        }
        if (request.getContentLengthLong() > Capacity.BODY_BYTES) {
            throw tooLarge();
        }
        if (!JSON.matcher(Objects.toString(request.getHeader("Content-Type"), ""))
                        .matches()
                || request.getHeader("Content-Encoding") != null) {
            throw new Refusal(
                    Reason.UNSUPPORTED_MEDIA_TYPE,
                    "the body is not declared as plain JSON; send Content-Type: application/json, uncompressed");
        }
        listen();
        return received;
    }

    boolean isWhole() {
        return whole;
    }

    /**
     * Throws away what is left of a refused body. Most clients send all of it before they read, and closing on them would
     * show as a broken pipe and not as the refusal.
     */
    CompletableFuture<Void> discardRest() {
        if (!listening && !whole) {
            received.cancel(false);
            if (request.getHeader("Expect") != null) {
                ended.complete(null);
            } else {
                listen();
            }
        }
        return ended;
    }

    @Override
    public void onDataAvailable() throws IOException {
        ServletInputStream in = request.getInputStream();
        var buffer = new byte[READ_BYTES];
        while (!ended.isDone() && in.isReady()) {
            int length = in.read(buffer);
            if (length < 0) {
                return;
            }
            arrived += length;
            if (!pace.keptAfter(length) || arrived > DISCARDED_BYTES) {
                refuse(tooSlow());
                ended.complete(null);
            } else if (!received.isDone()) {
                keep(buffer, length);
            }
        }
    }

    @Override
    public void onAllDataRead() {
        whole = true;
        ended.complete(null);
        received.complete(body);
    }

    @Override
    public void onError(Throwable failure) {
        boolean silent = failure instanceof TimeoutException || failure.getCause() instanceof TimeoutException;
        refuse(silent ? tooSlow() : Problems.invalid("the body was cut off or badly chunked; send it again"));
        ended.complete(null);
    }

    private void listen() {
        listening = true;
        try {
            request.getInputStream().setReadListener(this);
        } catch (IOException e) {
            onError(e);
        }
    }

    private void keep(byte[] buffer, int length) {
        if (arrived > Capacity.BODY_BYTES) {
            refuse(tooLarge());
        } else if (!share.tryTake(length + Chunks.OVERHEAD_BYTES)) {
            refuse(Problems.overloaded("bytes of requests in flight"));
        } else {
            body.write(buffer, 0, length);
        }
    }

    private void refuse(RuntimeException refusal) {
        if (!received.isDone()) {
            release();
            received.completeExceptionally(refusal);
        }
    }

    /** Lets go of the bytes, once they have been used or refused. */
    void release() {
        body.clear();
        share.release();
    }

    private static MillraceException tooLarge() {
        return new MillraceException(
                Code.TOO_LARGE,
                "the body is larger than " + (Capacity.BODY_BYTES >> 20) + " MiB; send it in several requests");
    }

    private static Refusal tooSlow() {
        return new Refusal(Reason.REQUEST_TIMEOUT, "the body arrived too slowly; nothing was done, so send it again");
    }
}

package dev.millrace.client;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may be gone on the next try: the server is busy or unavailable, or its answer was lost. */
final class RetryableFailure extends MillraceException {
    private static final long serialVersionUID = 1;

    private final Duration retryAfter;

    RetryableFailure(Code code, String message, Duration retryAfter, @Nullable Throwable cause) {
        super(code, message, cause);
        this.retryAfter = retryAfter;
    }

    /** Returns how long the server asked the client to wait; zero if it did not. */
    Duration retryAfter() {
        return retryAfter;
    }
}

package dev.millrace.server.client;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may be gone on the next try: the server is busy or unwell, or its answer was lost. */
final class PassingFailure extends MillraceException {
    private static final long serialVersionUID = 1;

    private final Duration retryAfter;

    PassingFailure(Code code, String message, Duration retryAfter, @Nullable Throwable cause) {
        super(code, message, cause);
        this.retryAfter = retryAfter;
    }

    /** Returns how long the server asked to be left alone; zero if it did not. */
    Duration retryAfter() {
        return retryAfter;
    }
}

package dev.millrace.internal.http;

import dev.millrace.failure.MillraceException;
import java.time.Duration;

/** A failure that may be gone at another member, or on the next try. */
final class RetryableFailure extends MillraceException {
    private static final long serialVersionUID = 1;

    /** What is known of the call. */
    enum Fate {
        /** It was never sent. */
        UNSENT,
        /** The server is busy or stopping, and did nothing. */
        REFUSED,
        /** It may have arrived, and no answer came. */
        LOST,
        /** The server lacks something that it needs, such as a store, and may have done some of it. */
        OUTAGE
    }

    private final Fate fate;
    private final Duration retryAfter;

    RetryableFailure(Fate fate, MillraceException failure, Duration retryAfter) {
        super(failure.code(), failure.service().orElse(null), failure.getMessage(), failure.getCause());
        this.fate = fate;
        this.retryAfter = retryAfter;
    }

    Fate fate() {
        return fate;
    }

    boolean mayHaveHappened() {
        return fate == Fate.LOST || fate == Fate.OUTAGE;
    }

    /** Returns how long the server asked the client to wait; zero if it did not. */
    Duration retryAfter() {
        return retryAfter;
    }
}

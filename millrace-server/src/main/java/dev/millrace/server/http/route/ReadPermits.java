package dev.millrace.server.http.route;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.view.After;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Limits how many reads build their replies at once. A page's size is known only after it has been read, so memory is
 * bounded by their number. The log, the grid and the index have separate permits, so that one that hangs does not stop
 * reads of the others.
 */
final class ReadPermits {
    /** Long enough for a view to catch up with a recent write, in the usual case. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(50);

    private static final Backoff PAUSES = Backoff.ofMillis(5, 200);

    /** The failures that a read of a view retries until its wait is over. */
    private static final Set<Code> RETRYABLE = Set.of(Code.NOT_CAUGHT_UP, Code.UNAVAILABLE, Code.INDEX_MISSING);

    private final Semaphore free;
    private final Duration queueing;

    private ReadPermits(int atOnce, Duration queueing) {
        this.free = new Semaphore(atOnce, true);
        this.queueing = queueing;
    }

    static ReadPermits forPages(HttpLimits limits) {
        return new ReadPermits(limits.pages(), limits.queueing());
    }

    static ReadPermits forItems(HttpLimits limits) {
        return new ReadPermits(limits.items(), limits.queueing());
    }

    BufferedReply take(Supplier<BufferedReply> read) {
        try {
            if (!free.tryAcquire(queueing.toNanos(), TimeUnit.NANOSECONDS)) {
                throw HttpErrors.overloaded("reads waiting");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw HttpErrors.stopping(e);
        }
        try {
            return read.get();
        } finally {
            free.release();
        }
    }

    /**
     * Reads a view that may have to catch up first. A long wait holds no permit, so that readers of a paused view do not
     * block other reads.
     */
    BufferedReply take(After freshness, Function<After, BufferedReply> read) {
        Duration withPermit = Collections.min(List.of(FIRST_WAIT, freshness.patience()));
        for (var wait = new Wait(freshness.patience(), PAUSES); ; wait.pause()) {
            After attempt = freshness.waitingUpTo(withPermit);
            try {
                return take(() -> read.apply(attempt));
            } catch (MillraceException e) {
                if (!RETRYABLE.contains(e.code()) || wait.isOver()) {
                    throw e;
                }
                withPermit = Duration.ZERO;
            }
        }
    }
}

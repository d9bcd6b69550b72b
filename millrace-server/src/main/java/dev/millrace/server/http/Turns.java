package dev.millrace.server.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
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
 * Lets only so many reads build their replies at once. How large a page is shows only once it has been read, so it is
 * their number that bounds the memory. Log, grid and index each have turns of their own, so that one that hangs does
 * not stop reads of the others.
 */
final class Turns {
    /** Covers the usual distance between a write and its read. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(50);

    private static final long LONGEST_PAUSE_MILLIS = 200;

    /** What a view's reader waits out while it has patience left. */
    private static final Set<Code> PASSING = Set.of(Code.NOT_CAUGHT_UP, Code.UNAVAILABLE, Code.INDEX_MISSING);

    private final Semaphore free;
    private final Duration queueing;

    private Turns(int atOnce, Duration queueing) {
        this.free = new Semaphore(atOnce, true);
        this.queueing = queueing;
    }

    static Turns forPages(Capacity capacity) {
        return new Turns(capacity.pages(), capacity.queueing());
    }

    static Turns forItems(Capacity capacity) {
        return new Turns(capacity.items(), capacity.queueing());
    }

    Reply take(Supplier<Reply> read) {
        try {
            if (!free.tryAcquire(queueing.toNanos(), TimeUnit.NANOSECONDS)) {
                throw Problems.overloaded("reads waiting");
            }
        } catch (InterruptedException e) {
            throw stopping(e);
        }
        try {
            return read.get();
        } finally {
            free.release();
        }
    }

    /**
     * Reads a copy that may have to catch up first. A long wait is spent outside the turn, so that readers of a paused
     * view keep nobody else from reading.
     */
    Reply take(After freshness, Function<After, Reply> read) {
        long deadline = System.nanoTime() + freshness.patience().toNanos();
        Duration wait = Collections.min(List.of(FIRST_WAIT, freshness.patience()));
        for (long pauseMillis = 5; ; pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS)) {
            After attempt = freshness.waitingUpTo(wait);
            try {
                return take(() -> read.apply(attempt));
            } catch (MillraceException e) {
                long left = deadline - System.nanoTime();
                if (!PASSING.contains(e.code()) || left <= 0) {
                    throw e;
                }
                pause(Math.min(left, TimeUnit.MILLISECONDS.toNanos(pauseMillis)));
                wait = Duration.ZERO;
            }
        }
    }

    private static void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
        } catch (InterruptedException e) {
            throw stopping(e);
        }
    }

    private static MillraceException stopping(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return Problems.stopping(cause);
    }
}

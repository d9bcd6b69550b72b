package dev.millrace.internal.concurrent;

import java.time.Duration;

/**
 * One caller's bounded wait for something that it must look for again and again. For one thread.
 *
 * <pre>{@code
 * for (var wait = new Wait(patience, backoff); !wait.isOver(); wait.pause()) { look(); }
 * }</pre>
 */
public final class Wait {
    private final Signal signal;
    private final Backoff backoff;
    private final long deadline;
    private long seen;
    private int pauses;

    public Wait(Duration patience, Backoff backoff) {
        this(new Signal(), patience, backoff);
    }

    /** Makes a wait whose pauses a signal cuts short, even if it was raised while the caller looked. */
    public Wait(Signal signal, Duration patience, Backoff backoff) {
        this.signal = signal;
        this.backoff = backoff;
        this.deadline = System.nanoTime() + patience.toNanos();
        this.seen = signal.count();
    }

    public boolean isOver() {
        return System.nanoTime() - deadline >= 0;
    }

    /**
     * Pauses, but not beyond the end of the wait, and returns whether the signal was raised. A {@linkplain ReadScope read}
     * holds no permit meanwhile, and fails if its caller has gone.
     */
    public boolean pause() {
        long before = seen;
        long now = System.nanoTime();
        long end = now + Math.min(backoff.nanosAfter(pauses++), deadline - now);
        ReadScope scope = ReadScope.current();
        scope.withoutPermit(() -> {
            do {
                signal.awaitChange(before, Duration.ofNanos(Math.min(end - System.nanoTime(), ReadScope.POLL_NANOS)));
                scope.checkAbandoned();
            } while (signal.count() == before && end - System.nanoTime() > 0);
        });
        seen = signal.count();
        return seen != before;
    }
}

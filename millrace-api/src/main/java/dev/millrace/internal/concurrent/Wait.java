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

    /** Pauses, but not beyond the end of the wait, and returns whether the signal was raised. */
    public boolean pause() {
        long before = seen;
        signal.awaitChange(
                before, Duration.ofNanos(Math.min(backoff.nanosAfter(pauses++), deadline - System.nanoTime())));
        seen = signal.count();
        return seen != before;
    }
}

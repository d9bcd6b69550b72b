package dev.millrace.internal.concurrent;

import dev.millrace.failure.Code;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What bounds one read: its memory, its time, and whether anybody still waits for it. It belongs to the caller's thread. Code
 * that does the read's work keeps the {@link #current} one, and may then go on in another thread.
 *
 * <p>A read is stopped by its own checks and never by an interrupt, which would close the files of an embedded store.
 */
public final class ReadScope implements AutoCloseable {
    private static final ThreadLocal<@Nullable ReadScope> CURRENT = new ThreadLocal<>();
    private static final int STEPS_BETWEEN_CHECKS = 4_096;

    /** How long a waiting read may go without a {@link #check}. */
    public static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Thread owner = Thread.currentThread();
    private final @Nullable ReadScope outer = CURRENT.get();
    private final QueryClock clock = new QueryClock();
    private final ReadMemory memory;
    private final BooleanSupplier callerHasGone;
    private long lookedAt = System.nanoTime();
    private long steps;
    private @Nullable Semaphore permit;
    private volatile boolean isAbandoned;
    private volatile BooleanSupplier isClosed = () -> false;

    private ReadScope(@Nullable ByteBudget budget, BooleanSupplier callerHasGone) {
        this.memory = new ReadMemory(budget);
        this.callerHasGone = callerHasGone;
    }

    /**
     * Begins a read on this thread, which must also close it.
     *
     * @param callerHasGone asked on this thread, a few times a second, and never for a quick read
     */
    public static ReadScope open(ByteBudget budget, BooleanSupplier callerHasGone) {
        var scope = new ReadScope(budget, callerHasGone);
        CURRENT.set(scope);
        return scope;
    }

    /** Runs a read in the thread's scope if it has one, and otherwise in a new one. */
    public static <T> T run(Supplier<T> read) {
        if (CURRENT.get() != null) {
            return read.get();
        }
        ReadScope scope = open(ByteBudget.READS, () -> false);
        try (scope) {
            return read.get();
        }
    }

    /** Does what {@link #run} does, under a time limit. */
    public static <T> T query(Duration timeLimit, Supplier<T> query) {
        return run(() -> {
            current().clock.limitTo(timeLimit);
            return query.get();
        });
    }

    /** Returns the thread's scope, or else one without bounds. */
    public static ReadScope current() {
        ReadScope scope = CURRENT.get();
        return scope != null ? scope : new ReadScope(null, () -> false);
    }

    /** Makes the read's checks fail once the instance that it reads has been closed. Any thread may ask that. */
    public void endWhen(BooleanSupplier isClosed) {
        this.isClosed = isClosed;
    }

    public ReadMemory memory() {
        return memory;
    }

    public QueryClock clock() {
        return clock;
    }

    /** Begins another attempt at the read's one result, so that the memory and time of earlier ones no longer count. */
    public void restart() {
        memory.restart();
        clock.restart();
    }

    /**
     * Runs a part of the read that builds a result of its own, beside what the read holds. A {@link #restart} within it goes back only
     * to where it began. Its time goes on counting afterwards, and its memory does not.
     */
    public <T> T part(Supplier<T> part) {
        boolean wasRunning = clock.pause();
        long time = clock.keep();
        long bytes = memory.keep();
        try {
            return part.get();
        } finally {
            memory.dropAllBut(bytes);
            clock.resume(time, wasRunning);
        }
    }

    /** Counts work, in steps of about one comparison, and now and then makes a {@link #check}. */
    public void worked(int moreSteps) {
        steps += moreSteps;
        if (steps >= STEPS_BETWEEN_CHECKS || isAbandoned) {
            steps = 0;
            check();
        }
    }

    /** Throws {@code closed} if nobody waits for the read, and {@code query_timeout} if its time is up. */
    public void check() {
        if (owner.isInterrupted()) {
            throw Code.CLOSED.failure("the thread was interrupted, so its read was stopped");
        }
        checkAbandoned();
        clock.check();
    }

    /** Runs part of the read with one of a limited number of permits, or returns null if none is free in time. */
    public <T> @Nullable T withPermit(Semaphore permits, Duration queueing, Supplier<T> part) {
        if (!acquire(permits, queueing.toNanos())) {
            return null;
        }
        try {
            return part.get();
        } finally {
            releasePermit();
        }
    }

    /** Lets others have the read's permit during a pause, and then queues for it again. For the caller's thread. */
    public void withoutPermit(Runnable pause) {
        Semaphore permits = permit;
        releasePermit();
        pause.run();
        if (permits != null) {
            acquire(permits, Long.MAX_VALUE);
        }
    }

    /** Frees the read's memory, and stops whatever still works on it. */
    @Override
    public void close() {
        isAbandoned = true;
        memory.release();
        CURRENT.set(outer);
    }

    void checkAbandoned() {
        if (isClosed.getAsBoolean()) {
            throw Code.CLOSED.failure("Millrace has been closed");
        }
        if (owner.equals(Thread.currentThread()) && System.nanoTime() - lookedAt >= POLL_NANOS / 2) {
            lookedAt = System.nanoTime();
            if (callerHasGone.getAsBoolean()) {
                isAbandoned = true;
            }
        }
        if (isAbandoned) {
            throw Code.CLOSED.failure("the read was stopped because its caller has gone; keep the connection open in"
                    + " both directions until the answer comes");
        }
    }

    private boolean acquire(Semaphore permits, long patienceNanos) {
        try {
            for (long left = patienceNanos; left > 0; left -= POLL_NANOS) {
                checkAbandoned();
                if (permits.tryAcquire(Math.min(left, POLL_NANOS), TimeUnit.NANOSECONDS)) {
                    permit = permits;
                    return true;
                }
            }
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted while it waited", e);
        }
    }

    private void releasePermit() {
        if (permit != null) {
            permit.release();
            permit = null;
        }
    }
}

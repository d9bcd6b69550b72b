package dev.millrace.internal.task;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The stack on which users' folds and key functions run. One that overflows parks its key, so it is the same everywhere. */
public final class DeepStack {
    /** Ample for honest recursion in a fold; endless recursion still overflows within milliseconds. */
    private static final long BYTES = 16L << 20;

    private DeepStack() {}

    /**
     * Does work on such a stack, as if on the caller's thread: it waits, and passes on failures. The work has a {@link ReadScope} of
     * its own, whose checks fail once the caller has been interrupted or nobody waits for it.
     */
    public static <T> T call(String name, Supplier<T> work) {
        var result = new CompletableFuture<T>();
        var isAbandoned = new AtomicBoolean();
        Supplier<T> scoped = () -> {
            ReadScope scope = ReadScope.open(ByteBudget.READS, isAbandoned::get);
            try (scope) {
                return work.get();
            }
        };
        Thread thread = thread(name, () -> result.completeAsync(scoped, Runnable::run));
        thread.start();
        boolean wasInterrupted = false;
        while (thread.isAlive()) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, ReadScope.POLL_NANOS);
                ReadScope.current().check();
            } catch (InterruptedException | MillraceException e) {
                wasInterrupted |= e instanceof InterruptedException;
                isAbandoned.set(true);
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        if (!result.isDone()) {
            throw new OutOfMemoryError("no memory was left to say why " + name + " failed");
        }
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    static Thread thread(String name, Runnable work) {
        return Daemons.named(name, BYTES).newThread(work);
    }
}

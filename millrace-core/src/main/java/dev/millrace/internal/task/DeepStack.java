package dev.millrace.internal.task;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** The stack on which users' folds and key functions run. One that overflows parks its key, so it is the same everywhere. */
public final class DeepStack {
    /** Ample for honest recursion in a fold; endless recursion still overflows within milliseconds. */
    private static final long BYTES = 16L << 20;

    private DeepStack() {}

    /** Does work on such a stack, as if on the caller's thread: it waits, and passes on interrupts and failures. */
    public static <T> T call(String name, Supplier<T> work) {
        var result = new CompletableFuture<T>();
        Thread thread = thread(name, () -> result.completeAsync(work, Runnable::run));
        thread.start();
        boolean wasInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                wasInterrupted = true;
                thread.interrupt();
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

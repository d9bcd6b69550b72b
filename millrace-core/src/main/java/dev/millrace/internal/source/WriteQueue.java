package dev.millrace.internal.source;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Lets the next batch be read while the last is written. Batches are written in the order in which they were read, so an
 * older read never overwrites a newer. For one thread.
 */
final class WriteQueue {
    private final Executor errands;
    private CompletableFuture<?> writing = CompletableFuture.completedFuture(true);

    WriteQueue(Executor errands) {
        this.errands = errands;
    }

    /**
     * Prepares a write while the last is under way, and then begins it.
     *
     * @param isSmall whether handing it to another thread would cost more than it saves
     */
    void submit(Supplier<Runnable> prepare, boolean isSmall) {
        try {
            Runnable write = prepare.get();
            drain();
            writing = CompletableFuture.runAsync(write, isSmall ? Runnable::run : errands);
        } catch (RuntimeException | Error e) {
            settle();
            writing = CompletableFuture.failedFuture(e);
            throw e;
        }
        check();
    }

    /** Waits for the write under way. Once one has failed, this throws its failure for good. */
    void drain() {
        try {
            writing.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Throws the failure of a write that has ended. */
    void check() {
        if (writing.isDone()) {
            drain();
        }
    }

    /** Waits for the write under way, and returns whether all have succeeded. */
    boolean settle() {
        return writing.handle((done, failure) -> failure == null).join();
    }
}

package dev.millrace.lucene;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.task.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.apache.lucene.store.LockObtainFailedException;
import org.apache.lucene.util.IOSupplier;

/**
 * Does the work that changes files, on threads that nobody interrupts. An interrupt in the middle of a sync would close
 * the channel, and Lucene would give up its writer and its lock.
 */
final class DiskWorker implements AutoCloseable {

    private final Path root;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("lucene"));

    DiskWorker(Path root) {
        this.root = root;
    }

    /** Waits for the work whatever happens, and leaves the caller's interrupt flag as it is. */
    <T> T run(IOSupplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(() -> attempt(work), threads).join();
        } catch (RejectedExecutionException e) {
            throw closed();
        } catch (CompletionException e) {
            throw e.getCause() instanceof MillraceException known ? known : e;
        }
    }

    private <T> T attempt(IOSupplier<T> work) {
        try {
            return work.get();
        } catch (IOException | UncheckedIOException | IllegalStateException e) {
            throw failure(e);
        }
    }

    MillraceException failure(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof LockObtainFailedException) {
                return Code.DATA_IN_USE.failure("another process is writing to " + root + "; stop it first", failure);
            }
            String message = String.valueOf(cause.getMessage());
            if (message.contains("No space left") || message.contains("quota exceeded")) {
                return new MillraceException(
                        Code.STORAGE_FULL,
                        Service.SEARCH,
                        "the disk that holds " + root + " is full; free some space",
                        failure);
            }
        }
        return new MillraceException(
                Code.UNAVAILABLE,
                Service.SEARCH,
                "the search index in " + root + " cannot be used (" + failure + "); check the disk and its permissions",
                failure);
    }

    static MillraceException closed() {
        return Code.CLOSED.failure("the search store has been closed; start Millrace again to use it");
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}

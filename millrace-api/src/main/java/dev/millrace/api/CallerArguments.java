package dev.millrace.api;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A caller may use its lists again as soon as an asynchronous call has returned, so they are copied on its thread. */
final class CallerArguments {

    private CallerArguments() {}

    /** Runs what copies the arguments and starts the call. If that fails, so does the future. */
    static <T> CompletableFuture<T> take(Supplier<CompletableFuture<T>> start) {
        try {
            return start.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}

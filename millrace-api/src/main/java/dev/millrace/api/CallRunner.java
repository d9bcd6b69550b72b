package dev.millrace.api;

import dev.millrace.log.Position;
import dev.millrace.view.After;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs blocking calls on other threads, as {@link AsyncMillrace} promises. For implementations of {@link MillraceApi}. */
public interface CallRunner {
    /** Runs a call that may be stopped at any time. */
    <T> CompletableFuture<T> read(Supplier<T> read);

    /**
     * Runs a read of a view, perhaps several times, until the view is fresh enough or the patience is up.
     *
     * @param head gives the log's head
     */
    <T> CompletableFuture<T> readAfter(After freshness, Supplier<Position> head, Function<After, T> read);

    /** Runs a call that is seen through once it has begun. */
    <T> CompletableFuture<T> change(Supplier<T> change);
}

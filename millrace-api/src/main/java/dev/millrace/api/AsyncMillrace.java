package dev.millrace.api;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Rows;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link MillraceApi} as futures, for threads that must not block, such as WebFlux's. No method here or in what it
 * returns blocks or throws: a failure, also of an argument, is the future's. It is safe for any number of threads.
 *
 * <p>Cancelling a read's future stops the read. A change that has begun is seen through, and one that has not is dropped. A call
 * fails with {@code overloaded} while 4,096 of its kind are unanswered, and with {@code closed} if the instance closes first.
 * Calls run in no particular order, and copy the lists that they are given. Events, documents and parameters must not be changed until the call is done. Futures complete on Millrace's threads, which their callbacks should not block.
 */
public final class AsyncMillrace {
    private final MillraceApi millrace;
    private final CallRunner runner;

    /** For implementations of {@link MillraceApi}. Applications call {@link MillraceApi#async}. */
    public AsyncMillrace(MillraceApi millrace, CallRunner runner) {
        this.millrace = millrace;
        this.runner = runner;
    }

    public AsyncLog log() {
        return new AsyncLog(millrace::log, runner);
    }

    /** The decision runs on one of Millrace's threads, where its reads may block. */
    public CompletableFuture<Position> decide(Consumer<Command> decision) {
        return runner.change(() -> millrace.decide(decision));
    }

    public CompletableFuture<Position> decide(String commandId, Consumer<Command> decision) {
        return runner.change(() -> millrace.decide(commandId, decision));
    }

    public <T> AsyncEntityReader<T> entity(Entity<T> entity) {
        return new AsyncEntityReader<>(once(() -> millrace.entity(entity)), runner);
    }

    public <T> AsyncViewReader<T> view(View<T> view) {
        return new AsyncViewReader<>(once(() -> millrace.view(view)), After.ANY, this::head, runner);
    }

    public AsyncViewReader<Json> view(String name) {
        return new AsyncViewReader<>(once(() -> millrace.view(name)), After.ANY, this::head, runner);
    }

    public <T> AsyncViewReader<T> view(String name, Class<T> type) {
        return new AsyncViewReader<>(once(() -> millrace.view(name, type)), After.ANY, this::head, runner);
    }

    public <T> AsyncCollection<T> collection(String name, Class<T> type) {
        return new AsyncCollection<>(once(() -> millrace.collection(name, type)), runner);
    }

    public <T> AsyncCollection<T> collection(CollectionDefinition<T> collection) {
        return new AsyncCollection<>(once(() -> millrace.collection(collection)), runner);
    }

    public AsyncCollection<Json> collection(String name) {
        return new AsyncCollection<>(once(() -> millrace.collection(name)), runner);
    }

    public CompletableFuture<Rows> sql(String statement, List<?> parameters, After after) {

        return CallerArguments.take(() -> {
            List<?> own = new ArrayList<>(parameters);
            return runner.readAfter(after, this::head, freshness -> millrace.sql(statement, own, freshness));
        });
    }

    public CompletableFuture<Rows> sql(String statement, @Nullable Object... parameters) {
        return sql(statement, Arrays.asList(parameters), After.ANY);
    }

    private Position head() {
        return millrace.log().head();
    }

    /** Getting a reader may open a store, so the first call does it. */
    private static <T> Supplier<T> once(Supplier<T> open) {
        return new Lazy<>(open)::get;
    }
}

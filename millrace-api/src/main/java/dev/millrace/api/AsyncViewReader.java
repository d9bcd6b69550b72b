package dev.millrace.api;

import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.log.AsOf;
import dev.millrace.log.Position;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewReader;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The calls of {@link ViewReader} as futures; see {@link AsyncMillrace}. It is immutable. A read holds no thread while it waits for
 * the view to catch up.
 */
public final class AsyncViewReader<T> {
    private final Supplier<ViewReader<T>> reader;
    private final After freshness;
    private final Supplier<Position> head;
    private final CallRunner runner;

    AsyncViewReader(Supplier<ViewReader<T>> reader, After freshness, Supplier<Position> head, CallRunner runner) {
        this.reader = reader;
        this.freshness = freshness;
        this.head = head;
        this.runner = runner;
    }

    public AsyncViewReader<T> after(After freshness) {
        return new AsyncViewReader<>(reader, freshness, head, runner);
    }

    public AsyncViewReader<T> after(Position position) {
        return after(After.of(position));
    }

    public AsyncDocumentReader<T> asOf(AsOf moment) {
        return new AsyncDocumentReader<>(() -> reader.get().asOf(moment), runner);
    }

    public AsyncDocumentReader<T> asOf(Position position) {
        return asOf(AsOf.position(position));
    }

    public AsyncDocumentReader<T> asOf(Instant time) {
        return asOf(AsOf.time(time));
    }

    public CompletableFuture<Optional<T>> get(String key) {
        return read(view -> view.get(key));
    }

    public CompletableFuture<Optional<Versioned<T>>> getVersioned(String key) {
        return read(view -> view.getVersioned(key));
    }

    public CompletableFuture<Documents<T>> query(Query query) {
        return read(view -> view.query(query));
    }

    public CompletableFuture<Hits<T>> search(String text) {
        return read(view -> view.search(text));
    }

    public CompletableFuture<Hits<T>> search(String text, Query query) {
        return read(view -> view.search(text, query));
    }

    public CompletableFuture<Hits<T>> search(Search search) {
        return read(view -> view.search(search));
    }

    private <R> CompletableFuture<R> read(Function<ViewReader<T>, R> read) {
        return runner.readAfter(
                freshness, head, after -> read.apply(reader.get().after(after)));
    }
}

package dev.millrace.api;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.Put;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls of {@link DocumentCollection} as futures; see {@link AsyncMillrace}. */
public final class AsyncCollection<T> {
    private final Supplier<DocumentCollection<T>> collection;
    private final CallRunner runner;

    AsyncCollection(Supplier<DocumentCollection<T>> collection, CallRunner runner) {
        this.collection = collection;
        this.runner = runner;
    }

    public CompletableFuture<Optional<Entry<T>>> get(String key) {
        return runner.read(() -> collection.get().get(key));
    }

    public CompletableFuture<Optional<Entry<T>>> getFresh(String key) {
        return runner.read(() -> collection.get().getFresh(key));
    }

    public CompletableFuture<Entry<T>> put(String key, T document) {
        return runner.change(() -> collection.get().put(key, document));
    }

    public CompletableFuture<Entry<T>> put(Put<T> put) {
        return runner.change(() -> collection.get().put(put));
    }

    public CompletableFuture<Entry<T>> put(Put<T> put, Precondition condition) {
        return runner.change(() -> collection.get().put(put, condition));
    }

    public CompletableFuture<Void> putAll(List<Put<T>> puts) {
        return CallerArguments.take(() -> {
            List<Put<T>> own = List.copyOf(puts);
            return runner.change(() -> {
                collection.get().putAll(own);
                return null;
            });
        });
    }

    public CompletableFuture<Void> delete(String key) {
        return runner.change(() -> {
            collection.get().delete(key);
            return null;
        });
    }

    public CompletableFuture<Void> delete(String key, Precondition condition) {
        return runner.change(() -> {
            collection.get().delete(key, condition);
            return null;
        });
    }

    public CompletableFuture<Documents<T>> query(Query query) {
        return runner.read(() -> collection.get().query(query));
    }

    public CompletableFuture<Entries<T>> scan(@Nullable String cursor, int limit) {
        return runner.read(() -> collection.get().scan(cursor, limit));
    }
}

package dev.millrace.api;

import dev.millrace.view.DocumentReader;
import dev.millrace.view.Versioned;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The calls of {@link DocumentReader} as futures; see {@link AsyncMillrace}. It is immutable. */
public final class AsyncDocumentReader<T> {
    private final Supplier<DocumentReader<T>> reader;
    private final CallRunner runner;

    AsyncDocumentReader(Supplier<DocumentReader<T>> reader, CallRunner runner) {
        this.reader = reader;
        this.runner = runner;
    }

    public CompletableFuture<Optional<T>> get(String key) {
        return runner.read(() -> reader.get().get(key));
    }

    public CompletableFuture<Optional<Versioned<T>>> getVersioned(String key) {
        return runner.read(() -> reader.get().getVersioned(key));
    }
}

package dev.millrace.api;

import dev.millrace.command.EntityReader;
import dev.millrace.log.AsOf;
import dev.millrace.log.Position;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The calls of {@link EntityReader} as futures; see {@link AsyncMillrace}. It is immutable. */
public final class AsyncEntityReader<T> {
    private final Supplier<EntityReader<T>> reader;
    private final CallRunner runner;

    AsyncEntityReader(Supplier<EntityReader<T>> reader, CallRunner runner) {
        this.reader = reader;
        this.runner = runner;
    }

    public CompletableFuture<Optional<T>> get(String id) {
        return runner.read(() -> reader.get().get(id));
    }

    public AsyncEntityReader<T> asOf(AsOf moment) {
        return new AsyncEntityReader<>(() -> reader.get().asOf(moment), runner);
    }

    public AsyncEntityReader<T> asOf(Position position) {
        return asOf(AsOf.position(position));
    }

    public AsyncEntityReader<T> asOf(Instant time) {
        return asOf(AsOf.time(time));
    }
}

package dev.millrace.api;

import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The calls of {@link Log} as futures; see {@link AsyncMillrace}. For many appends, or appends in order, take the log once at the
 * start and use {@link Log#appendAsync}, which holds no thread.
 */
public final class AsyncLog {
    private final Supplier<Log> log;
    private final CallRunner runner;

    AsyncLog(Supplier<Log> log, CallRunner runner) {
        this.log = log;
        this.runner = runner;
    }

    public CompletableFuture<Appended> append(String stream, Expected expected, Object... events) {
        return appendOne(() -> Append.of(stream, expected, events), () -> List.of());
    }

    public CompletableFuture<Appended> appendIf(AppendCondition condition, String stream, Object... events) {
        return appendOne(() -> Append.of(stream, Expected.any(), events), () -> List.of(condition));
    }

    public CompletableFuture<AppendedAll> appendAll(List<Append> appends, List<AppendCondition> conditions) {
        return CallerArguments.take(() -> {
            List<Append> own = List.copyOf(appends);
            List<AppendCondition> guards = List.copyOf(conditions);
            return runner.change(() -> log.get().appendAll(own, guards));
        });
    }

    public CompletableFuture<Matches> query(Criteria query) {
        return runner.read(() -> log.get().query(query));
    }

    public CompletableFuture<Matches> query(Criteria query, Position after, int limit) {
        return runner.read(() -> log.get().query(query, after, limit));
    }

    public CompletableFuture<Page<Version>> read(String stream, Range<Version> range) {
        return runner.read(() -> log.get().read(stream, range));
    }

    public CompletableFuture<Page<Position>> readAll(Filter filter, Range<Position> range) {
        return runner.read(() -> log.get().readAll(filter, range));
    }

    public CompletableFuture<Optional<Event>> event(String stream, Version version) {
        return runner.read(() -> log.get().event(stream, version));
    }

    public CompletableFuture<Optional<Event>> last(String stream) {
        return runner.read(() -> log.get().last(stream));
    }

    public CompletableFuture<Position> head() {
        return runner.read(() -> log.get().head());
    }

    private CompletableFuture<Appended> appendOne(Supplier<Append> append, Supplier<List<AppendCondition>> conditions) {
        return CallerArguments.take(() -> {
            List<Append> own = List.of(append.get());
            List<AppendCondition> guards = conditions.get();
            return runner.change(
                    () -> log.get().appendAll(own, guards).results().get(0));
        });
    }
}

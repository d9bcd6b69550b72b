package dev.millrace.internal.async;

import dev.millrace.api.CallRunner;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one instance's asynchronous calls. Reads, changes and the further tries of reads that found their view behind have a pool each, so
 * that none of the three can starve another. A read never waits for a view on a thread: it asks with no patience, and again after a pause.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Callbacks pass every outcome on.
public final class AsyncCalls implements CallRunner, AutoCloseable {
    private static final int MOST_THREADS = 32;
    private static final int MOST_CALLS = 4_096;
    private static final Backoff PAUSES = Backoff.ofMillis(1, 200);
    private static final Duration CLOSING = Duration.ofSeconds(5);

    /** What a blocking read of a view waits out. */
    private static final Set<Code> PASSING = EnumSet.of(Code.NOT_CAUGHT_UP, Code.UNAVAILABLE, Code.INDEX_MISSING);

    private final CallPool reads;
    private final CallPool waits;
    private final CallPool changes;

    public AsyncCalls() {
        this(MOST_THREADS, MOST_CALLS);
    }

    AsyncCalls(int mostThreads, int mostCalls) {
        reads = new CallPool("reads", mostThreads, mostCalls);
        waits = new CallPool("reads that wait for a view", mostThreads, mostCalls);
        changes = new CallPool("changes", mostThreads, mostCalls);
    }

    @Override
    public <T> CompletableFuture<T> read(Supplier<T> read) {
        return stoppable(reads, read, Duration.ZERO);
    }

    @Override
    public <T> CompletableFuture<T> readAfter(After freshness, Supplier<Position> head, Function<After, T> read) {
        return new FreshRead<>(freshness, head, read).start();
    }

    @Override
    public <T> CompletableFuture<T> change(Supplier<T> change) {
        return changes.run(change, Duration.ZERO);
    }

    /** Fails all reads and the changes that have not begun, and gives the other changes a few seconds to end. */
    @Override
    public void close() {
        List<CompletableFuture<?>> begun = changes.close();
        for (CallPool pool : List.of(reads, waits)) {
            pool.close().forEach(read -> read.completeExceptionally(CallPool.closed()));
        }
        CompletableFuture.allOf(begun.toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> null)
                .completeOnTimeout(null, CLOSING.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Runs a read that stops once its future is done. */
    private static <T> CompletableFuture<T> stoppable(CallPool pool, Supplier<T> read, Duration pause) {
        var isDone = new AtomicBoolean();
        CompletableFuture<T> outcome = pool.run(
                () -> {
                    ReadScope scope = ReadScope.open(ByteBudget.READS, isDone::get);
                    try (scope) {
                        return read.get();
                    }
                },
                pause);
        outcome.whenComplete((answer, failure) -> isDone.set(true));
        return outcome;
    }

    /** One read of a view, through all its tries. They follow one another, though on different threads. */
    private final class FreshRead<T> {
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final Supplier<Position> head;
        private final Function<After, T> read;
        private final long deadline;
        private After asked;
        private int tries;
        private volatile Future<?> present = result;

        FreshRead(After freshness, Supplier<Position> head, Function<After, T> read) {
            this.head = head;
            this.read = read;
            this.deadline = System.nanoTime() + freshness.patience().toNanos();
            this.asked = freshness.waitingUpTo(Duration.ZERO);
        }

        CompletableFuture<T> start() {
            result.whenComplete((answer, failure) -> present.cancel(false));
            tryIn(reads, Duration.ZERO);
            return result;
        }

        private void tryIn(CallPool pool, Duration pause) {
            CompletableFuture<T> attempt = stoppable(pool, this::attempt, pause);
            present = attempt;
            if (result.isDone()) {
                attempt.cancel(false);
            }
            attempt.whenComplete(this::settle);
        }

        private T attempt() {
            try {
                return read.apply(asked);
            } catch (MillraceException e) {
                // Later appends must not prolong the wait.
                if (e.code() == Code.NOT_CAUGHT_UP && asked.position() == null) {
                    asked = new After(head.get(), Duration.ZERO);
                }
                throw e;
            }
        }

        private void settle(T answer, @Nullable Throwable failure) {
            long left = deadline - System.nanoTime();
            if (failure == null) {
                result.complete(answer);
            } else if (left > 0 && failure instanceof MillraceException known && PASSING.contains(known.code())) {
                tryIn(waits, Duration.ofNanos(Math.min(PAUSES.nanosAfter(tries++), left)));
            } else {
                result.completeExceptionally(failure);
            }
        }
    }
}

package dev.millrace.internal.client;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.NewEvents;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiFunction;

/**
 * Sends asynchronous appends in order, one request at a time. Those that have gathered meanwhile go in one request, and if
 * the server refuses that, in halves. When one cannot be sent, those behind it fail too, so none overtakes it.
 */
final class AppendQueue {
    private static final int MOST_APPENDS = 100_000;
    private static final long MOST_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final long BATCH_BYTES = Limits.APPEND_BYTES / 4;
    private static final Set<Code> OUTAGES = EnumSet.of(Code.UNAVAILABLE, Code.OVERLOADED, Code.CLOSED);

    private final BiFunction<List<Append>, List<AppendCondition>, List<Appended>> sender;
    private final Executor threads;

    /** Completes users' futures, so that their callbacks never hold up the sending. */
    private final Executor callbacks = new ForkJoinPool(4, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

    /** An append stays here until it has its outcome. */
    private final Deque<Waiting> queue = new ArrayDeque<>();

    private long bytes;
    private boolean isClosed;

    private record Waiting(StampedAppend append, long bytes, CompletableFuture<AppendedAll> outcome) {}

    AppendQueue(BiFunction<List<Append>, List<AppendCondition>, List<Appended>> sender, Executor threads) {
        this.sender = sender;
        this.threads = threads;
    }

    synchronized CompletableFuture<AppendedAll> add(StampedAppend append) {
        var waiting = new Waiting(append, NewEvents.bytes(append.appends()), new CompletableFuture<>());
        if (isClosed) {
            throw Code.CLOSED.failure("the client has been closed");
        }
        if (queue.size() == MOST_APPENDS || bytes + waiting.bytes > MOST_BYTES) {
            throw Code.OVERLOADED.failure(
                    "too many appends wait to be sent, and this one was not written; try again shortly");
        }
        queue.add(waiting);
        bytes += waiting.bytes;
        if (queue.size() == 1) {
            threads.execute(this::drain);
        }
        var result = new CompletableFuture<AppendedAll>();
        var unused = waiting.outcome.whenCompleteAsync(
                (answer, failure) -> {
                    if (failure == null) {
                        result.complete(answer);
                    } else {
                        result.completeExceptionally(failure);
                    }
                },
                callbacks);
        return result;
    }

    /** Waits until the appends that have been taken so far have their outcomes. */
    void awaitEarlier() {
        Waiting last;
        synchronized (this) {
            last = queue.peekLast();
        }
        if (last != null) {
            last.outcome.handle((answer, failure) -> true).join();
        }
    }

    void close() {
        synchronized (this) {
            isClosed = true;
        }
        awaitEarlier();
    }

    private void drain() {
        boolean hasMore = true;
        while (hasMore) {
            List<Waiting> batch = nextBatch();
            try {
                send(batch);
                hasMore = remove(batch.size());
            } catch (RuntimeException | Error outage) {
                failAll(outage);
                hasMore = false;
            }
        }
    }

    /** An append with conditions goes alone, since they would guard the others too. */
    private synchronized List<Waiting> nextBatch() {
        List<Waiting> batch = new ArrayList<>();
        long events = 0;
        long size = 0;
        for (Waiting next : queue) {
            events += NewEvents.count(next.append.appends());
            size += next.bytes;
            boolean goesAlone = !next.append.conditions().isEmpty();
            if (batch.isEmpty() || (!goesAlone && events <= Limits.APPEND_EVENTS && size <= BATCH_BYTES)) {
                batch.add(next);
            } else {
                break;
            }
            if (goesAlone) {
                break;
            }
        }
        return batch;
    }

    private void send(List<Waiting> batch) {
        List<Appended> results;
        try {
            results = sender.apply(
                    batch.stream()
                            .flatMap(each -> each.append.appends().stream())
                            .toList(),
                    batch.get(0).append.conditions());
        } catch (MillraceException e) {
            if (OUTAGES.contains(e.code())) {
                throw e;
            } else if (batch.size() == 1) {
                batch.get(0).outcome.completeExceptionally(e);
            } else {
                send(batch.subList(0, batch.size() / 2));
                send(batch.subList(batch.size() / 2, batch.size()));
            }
            return;
        }
        int from = 0;
        for (Waiting each : batch) {
            int to = from + each.append.appends().size();
            each.outcome.complete(each.append.answer(results.subList(from, to)));
            from = to;
        }
    }

    /** Returns whether more are waiting. */
    private synchronized boolean remove(int count) {
        for (int i = 0; i < count; i++) {
            bytes -= queue.remove().bytes;
        }
        return !queue.isEmpty();
    }

    private synchronized void failAll(Throwable outage) {
        queue.forEach(each -> each.outcome.completeExceptionally(outage));
        remove(queue.size());
    }
}

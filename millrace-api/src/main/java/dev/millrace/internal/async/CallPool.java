package dev.millrace.internal.async;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Some threads, and a bounded number of calls that wait for them or run on them. It has no thread while it is idle. */
@SuppressWarnings("CollectionUndefinedEquality") // A future equals only itself.
final class CallPool {
    private final String kind;
    private final Semaphore room;
    private final ScheduledThreadPoolExecutor threads;

    /** The calls that no thread has taken. Whoever removes one frees its room. */
    private final Set<CompletableFuture<?>> queued = ConcurrentHashMap.newKeySet();

    private final Set<CompletableFuture<?>> running = ConcurrentHashMap.newKeySet();
    private volatile boolean isClosed;

    /** @param kind names the calls, in the plural */
    CallPool(String kind, int mostThreads, int mostCalls) {
        this.kind = kind;
        this.room = new Semaphore(mostCalls);
        this.threads = new ScheduledThreadPoolExecutor(mostThreads, work -> {
            var thread = new Thread(work, "millrace async " + kind);
            thread.setDaemon(true);
            return thread;
        });
        threads.setKeepAliveTime(30, TimeUnit.SECONDS);
        threads.allowCoreThreadTimeOut(true);
        threads.setRemoveOnCancelPolicy(true);
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    static MillraceException closed() {
        return Code.CLOSED.failure("Millrace has been closed");
    }

    /** Runs a call after a pause, and returns its outcome. Cancelling that drops the call, unless it has begun. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback only tidies up.
    <T> CompletableFuture<T> run(Supplier<T> call, Duration pause) {
        if (!room.tryAcquire()) {
            return CompletableFuture.failedFuture(Code.OVERLOADED.failure("too many asynchronous " + kind
                    + " are unanswered; nothing was done, so try again shortly, or make fewer at a time"));
        }
        var outcome = new CompletableFuture<T>();
        queued.add(outcome);
        try {
            Future<?> task = threads.schedule(() -> runNow(call, outcome), pause.toNanos(), TimeUnit.NANOSECONDS);
            outcome.whenComplete((answer, failure) -> {
                if (drop(outcome)) {
                    task.cancel(false);
                }
            });
        } catch (RejectedExecutionException shutDown) {
            refuse(outcome);
        }
        return outcome;
    }

    /** Fails the calls that have not begun, and returns the outcomes of those that have. It interrupts none. */
    List<CompletableFuture<?>> close() {
        isClosed = true;
        threads.shutdown();
        queued.forEach(this::refuse);
        return List.copyOf(running);
    }

    private <T> void runNow(Supplier<T> call, CompletableFuture<T> outcome) {
        running.add(outcome);
        try {
            if (isClosed) {
                refuse(outcome);
            } else if (queued.remove(outcome)) {
                outcome.complete(callInRoom(call));
            }
        } catch (Throwable failure) {
            outcome.completeExceptionally(failure);
        } finally {
            running.remove(outcome);
        }
    }

    /** The room is free before the outcome is known, so that a callback can make the next call. */
    private <T> T callInRoom(Supplier<T> call) {
        try {
            return call.get();
        } finally {
            room.release();
        }
    }

    private void refuse(CompletableFuture<?> outcome) {
        if (drop(outcome)) {
            outcome.completeExceptionally(closed());
        }
    }

    private boolean drop(CompletableFuture<?> outcome) {
        boolean wasQueued = queued.remove(outcome);
        if (wasQueued) {
            room.release();
        }
        return wasQueued;
    }
}

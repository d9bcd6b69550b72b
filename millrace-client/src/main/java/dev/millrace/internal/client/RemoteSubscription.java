package dev.millrace.internal.client;

import dev.millrace.failure.Code;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A subscription to a server's log. It fetches on another thread, so that a poll ends on time while a member is being left. */
final class RemoteSubscription implements Subscription {
    /** How long a poll whose time is up still waits for the server's answer. */
    private static final long GRACE_NANOS = Duration.ofSeconds(2).toNanos();

    private final RemoteCursor cursor;
    private final Supplier<Position> head;
    private final Executor threads;
    private volatile @Nullable CompletableFuture<RemoteCursor.Batch> pending;
    private volatile boolean isClosed;

    /** The head when the caller first asked whether it has caught up. */
    private @Nullable Position backlogEnd;

    RemoteSubscription(RemoteCursor cursor, Supplier<Position> head, Executor threads) {
        this.cursor = cursor;
        this.head = head;
        this.threads = threads;
    }

    @Override
    public List<Event> poll(Duration timeout) {
        boolean isCatchingUp = backlogEnd != null && !isCaughtUp();
        long end = System.nanoTime()
                + Math.max(0, Math.min(TimeUnit.NANOSECONDS.convert(timeout), ApiCall.UNLIMITED.toNanos()));
        while (true) {
            long left = Math.max(0, end - System.nanoTime());
            RemoteCursor.Batch batch = await(Duration.ofNanos(isCatchingUp ? 0 : left), left + GRACE_NANOS);
            if (batch == null) {
                return List.of();
            }
            if (!batch.isStale()) {
                cursor.moveTo(batch.page().head());
                if (!batch.page().events().isEmpty()
                        || System.nanoTime() - end >= 0
                        || (isCatchingUp && isCaughtUp())) {
                    return batch.page().events();
                }
            }
        }
    }

    @Override
    public boolean isCaughtUp() {
        if (backlogEnd == null) {
            backlogEnd = head.get();
        }
        return !backlogEnd.isAfter(cursor.place());
    }

    @Override
    public void close() {
        isClosed = true;
        Optional.ofNullable(pending).ifPresent(fetch -> fetch.cancel(false));
    }

    /** Returns the next batch, or null if this is closed or the batch is late. A late one is kept for the next poll. */
    private RemoteCursor.@Nullable Batch await(Duration patience, long limitNanos) {
        CompletableFuture<RemoteCursor.Batch> fetch = pending;
        if (fetch == null) {
            fetch = CompletableFuture.supplyAsync(
                    () -> PulledFeed.until(() -> isClosed, () -> cursor.fetch(patience)), threads);
            pending = fetch;
        }
        try {
            RemoteCursor.Batch batch = isClosed ? null : fetch.get(limitNanos, TimeUnit.NANOSECONDS);
            pending = null;
            return batch;
        } catch (TimeoutException | CancellationException e) {
            return null;
        } catch (ExecutionException e) {
            pending = null;
            throw e.getCause() instanceof RuntimeException failure ? failure : new CompletionException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted while it waited", e);
        }
    }
}

package dev.millrace.internal.view.storage;

import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What this member knows of how far searches of one index see. A refresh is costly, so it is made only for readers that
 * wait, and one serves them all. It is safe for any number of threads.
 */
public final class IndexVisibility {
    /** No server comes back with older files in so short a time. */
    public static final Duration TRUST = Duration.ofSeconds(2);

    private final AtomicReference<@Nullable CompletableFuture<Void>> refreshing = new AtomicReference<>();
    private volatile @Nullable Position visible;
    private volatile @Nullable Position awaited;

    private volatile @Nullable LastCheck trust;

    /** How often what searches saw has been forgotten. */
    private long forgettings;

    /** When a check began that found the index sound, and how often the log had been put back by then. */
    private record LastCheck(Instant since, long rewinds) {}

    /** Returns whether a check of the index still holds.  */
    boolean isTrusted(Instant now, long rewinds) {
        LastCheck last = trust;
        return last != null
                && last.rewinds == rewinds
                && Duration.between(last.since, now).abs().compareTo(TRUST) < 0;
    }

    /** Notes a check. If the one before had lapsed, the index may have been put back and filled again meanwhile. */
    synchronized void checkedAt(Instant began, long rewinds) {
        if (!isTrusted(began, rewinds)) {
            forget();
        }
        trust = new LastCheck(began, rewinds);
    }

    /** Forgets what searches were known to see, since the index has been put back. */
    synchronized void forget() {
        trust = null;
        visible = null;
        forgettings++;
    }

    @Nullable
    Position shown() {
        return visible;
    }

    /** Returns whether a search reflects every event up to a position. */
    public boolean shows(Position position) {
        Position seen = visible;
        return seen != null && !position.isAfter(seen);
    }

    /** Notes that a reader waits for a position that the index has yet to reach. */
    public void expect(Position position) {
        awaited = position;
    }

    /** Notes that a reader is about to wait for whatever comes next. */
    public void expectNext() {
        Position seen = visible;
        awaited = seen == null ? Position.START : seen.next();
    }

    /** Returns whether a refresh at this position would end the wait of the reader that came last. */
    public boolean isAwaited(Position reached) {
        Position wanted = awaited;
        return wanted != null && !shows(wanted) && !wanted.isAfter(reached);
    }

    /**
     * Begins a refresh that will show all up to a position. Run the result once it has succeeded. That counts for nothing if the
     * index may have been put back meanwhile.
     */
    public synchronized Runnable beginRefresh(Position reached) {
        long before = forgettings;
        return () -> {
            synchronized (this) {
                if (forgettings == before && !shows(reached)) {
                    visible = reached;
                }
            }
        };
    }

    /**
     * Refreshes the index unless it shows a position, or shares another reader's refresh and its failure.
     *
     * @param durable tells how far the index has got, which is at least as far as is needed
     */
    public void show(Position needed, Supplier<Position> durable, Runnable refresh) {
        while (!shows(needed)) {
            var own = new CompletableFuture<Void>();
            CompletableFuture<Void> shared = refreshing.compareAndExchange(null, own);
            if (shared == null) {
                lead(own, needed, durable, refresh);
                return;
            }
            try {
                shared.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof MillraceException known ? known : e;
            }
        }
    }

    private void lead(CompletableFuture<Void> outcome, Position needed, Supplier<Position> durable, Runnable refresh) {
        try {
            if (!shows(needed)) {
                Runnable done = beginRefresh(durable.get());
                refresh.run();
                done.run();
            }
        } catch (MillraceException e) {
            // An interrupt fails only this reader, and another one takes over the refresh.
            if (!Thread.currentThread().isInterrupted()) {
                outcome.completeExceptionally(e);
            }
            throw e;
        } finally {
            refreshing.set(null);
            outcome.complete(null);
        }
    }
}

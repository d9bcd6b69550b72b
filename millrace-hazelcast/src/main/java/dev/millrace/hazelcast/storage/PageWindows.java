package dev.millrace.hazelcast.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.plan.PageCursor;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Spares a reader who pages through a map a scan for each page, by keeping {@link PageWindow}s in a sixteenth of the
 * heap. A first page makes none. A second makes a small one, since most readers stop soon. Whenever a window cannot
 * serve, the caller scans, so none ever changes an answer.
 */
public final class PageWindows {
    /** Each write tells each window of its map. */
    private static final int MOST_WINDOWS = 32;

    private static final int FIRST_WINDOW_PAGES = 16;
    private static final int USUAL_ROW_BYTES = 256;
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** A window that has been used more recently keeps its room, or many readers would fill windows for nothing. */
    private static final long IN_USE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final LocalMaps localMaps;
    private final long allBytes;
    private final long largestBytes;
    private final List<PageWindow> windows = new ArrayList<>();

    public PageWindows(LocalMaps localMaps, long heapBytes) {
        this.localMaps = localMaps;
        this.allBytes = heapBytes / 16;
        this.largestBytes = allBytes / 4;
    }

    /** Returns a plan's tally of some partitions, or nothing if that takes a scan. */
    public Optional<Tally<?>> page(String map, PartitionSet partitions, QueryPlan<?> plan, Instant now) {
        Seek seek = plan.seek().orElse(null);
        if (seek == null || seek.afterKey() == null || 2L * seek.rows() * USUAL_ROW_BYTES > largestBytes) {
            return Optional.empty();
        }
        var source = new PageWindow.Source(map, partitions, localMaps.migrationStamp(), plan.where(), seek.order());
        var after = new PageCursor(seek.afterValue(), seek.afterKey());
        Optional<PageWindow> known = find(source, after);
        long bytes = known.isPresent()
                ? largestBytes
                : Math.min(largestBytes, (long) FIRST_WINDOW_PAGES * seek.rows() * USUAL_ROW_BYTES);
        Function<PageWindow, Optional<Tally<?>>> walk = window -> window.page(plan, after, now);
        return known.flatMap(walk)
                .or(() -> open(source, plan.schema(), after, bytes).flatMap(walk));
    }

    /** Lets go of the windows that are closed, or have not been used for half a minute. */
    public synchronized void sweep() {
        dropIf(window -> window.isClosed() || window.idleNanos() > IDLE_NANOS);
    }

    /** Returns how much of the heap the windows may take as they are now. */
    public synchronized long reservedBytes() {
        return windows.stream().mapToLong(PageWindow::reservedBytes).sum();
    }

    private synchronized Optional<PageWindow> find(PageWindow.Source source, PageCursor after) {
        return windows.stream()
                .filter(window -> window.mayServe(source, after))
                .max(Comparator.comparing(PageWindow::from, PageCursor.comparator(source.order())));
    }

    private synchronized Optional<PageWindow> open(
            PageWindow.Source source, Schema schema, PageCursor after, long bytes) {
        dropIf(PageWindow::isClosed);
        if (!hasRoom(bytes)) {
            dropIf(window -> window.idleNanos() > IN_USE_NANOS);
        }
        if (!hasRoom(bytes)) {
            return Optional.empty();
        }
        var window = new PageWindow(localMaps, source, schema, after, bytes);
        windows.add(window);
        return Optional.of(window);
    }

    private boolean hasRoom(long bytes) {
        return windows.size() < MOST_WINDOWS && reservedBytes() + bytes <= allBytes;
    }

    private void dropIf(Predicate<PageWindow> isSpent) {
        List<PageWindow> spent = windows.stream().filter(isSpent).toList();
        spent.forEach(PageWindow::close);
        windows.removeAll(spent);
    }
}

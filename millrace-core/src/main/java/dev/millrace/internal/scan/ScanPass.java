package dev.millrace.internal.scan;

import dev.millrace.log.Position;
import dev.millrace.spi.query.QueryRow;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** One reading of a table for all the queries that were waiting for it. Its {@link Reader} is run on one thread. */
public final class ScanPass {

    private final List<Rider<?>> riders;
    private final Semaphore pages;

    /** What reads a table for a pass. */
    public interface Reader {

        /** Offers the riders the rows that they need, and returns nothing if the table turned out not to be complete. */
        Optional<Scanned> read(ScanPass pass);
    }

    /** What a pass has read: a table that reflected every event up to a position, with so many problems. */
    public record Scanned(Position reached, long problems) {}

    ScanPass(List<Rider<?>> riders, Semaphore pages) {
        this.riders = riders;
        this.pages = pages;
    }

    /** Returns the queries that still wait for rows. Once there is none, the pass should end. */
    public List<Rider<?>> riders() {
        return riders.stream().filter(Rider::isWaiting).toList();
    }

    /** Reads and offers one page. Passes take turns at that, so that a long one holds no other up. */
    public <T> T inTurn(Supplier<T> page) {
        pages.acquireUninterruptibly();
        try {
            return page.get();
        } finally {
            pages.release();
        }
    }

    /** Offers rows to all riders, and returns false if there is none left. */
    public boolean offer(List<? extends QueryRow> rows) {
        List<Rider<?>> waiting = riders();
        waiting.forEach(rider -> rider.take(rows, false));
        return waiting.stream().anyMatch(Rider::isWaiting);
    }
}

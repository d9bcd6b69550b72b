package dev.millrace.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/**
 * Runs a member's scans of the document store. The queries that wait for one table share its next pass, so a thousand of them
 * cost two passes, and a pass ends once nobody waits for it. It is safe for any number of threads.
 */
public final class TableScans {

    private static final int PAGES_AT_ONCE = Math.max(2, (int) Math.min(
            Runtime.getRuntime().availableProcessors(), Runtime.getRuntime().maxMemory() >> 28));
    private static final int WAITING_FOR_A_TABLE = 4_096;

    private final Executor threads;
    private final Semaphore pages = new Semaphore(PAGES_AT_ONCE, true);

    private final Semaphore costlyPages = new Semaphore(1, true);

    /** For each reader that has a pass under way, who waits for the next. */
    private final Map<ScanPass.Reader, List<Rider<?>>> waiting = new HashMap<>();

    /** Makes passes of their own for the queries that take long over each row, which then hold up only each other. */
    private record ForCostly(ScanPass.Reader reader) implements ScanPass.Reader {
        @Override
        public Optional<ScanPass.Scanned> read(ScanPass pass) {
            return reader.read(pass);
        }
    }

    public TableScans(Executor threads) {
        this.threads = threads;
    }

    /**
     * Runs a plan over a table, and returns nothing unless that was complete up to a position.
     *
     * @param reader those that are equal share their passes
     */
    public <R> Optional<GridMap.Answer<R>> run(ScanPass.Reader reader, QueryPlan<R> plan, Position needed) {
        Rider<R> rider = join(reader, plan);
        Optional<GridMap.Answer<R>> answer = rider.await(needed);
        return rider.isCostly() ? join(new ForCostly(reader), plan).await(needed) : answer;
    }

    private <R> Rider<R> join(ScanPass.Reader reader, QueryPlan<R> plan) {
        var rider = new Rider<>(plan, reader instanceof ForCostly);
        if (enqueue(reader, rider)) {
            threads.execute(() -> serve(reader));
        }
        return rider;
    }

    /** Returns whether the reader was idle. */
    private synchronized boolean enqueue(ScanPass.Reader reader, Rider<?> rider) {
        boolean wasIdle = !waiting.containsKey(reader);
        List<Rider<?>> riders = waiting.computeIfAbsent(reader, first -> new ArrayList<>());
        if (riders.size() >= WAITING_FOR_A_TABLE && !riders.removeIf(other -> !other.isWaiting())) {
            throw Code.OVERLOADED.failure("too many queries wait for a scan of the document store; try again later");
        }
        riders.add(rider);
        return wasIdle;
    }

    private void serve(ScanPass.Reader reader) {
        for (List<Rider<?>> riders = board(reader); !riders.isEmpty(); riders = board(reader)) {
            try {
                Optional<ScanPass.Scanned> scanned =
                        reader.read(new ScanPass(riders, reader instanceof ForCostly ? costlyPages : pages));
                riders.forEach(rider -> rider.finish(scanned));
            } catch (RuntimeException | Error e) {
                riders.forEach(rider -> rider.fail(e));
            }
        }
    }

    private synchronized List<Rider<?>> board(ScanPass.Reader reader) {
        List<Rider<?>> riders = requireNonNull(waiting.put(reader, new ArrayList<>())).stream()
                .filter(Rider::isWaiting)
                .toList();
        if (riders.isEmpty()) {
            waiting.remove(reader);
        }
        return riders;
    }
}

package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.search.IndexQuery;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Part;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Runs one query the quickest way that is open: in the grid, in the search index, or by a scan of the store. */
record QueryRouter<R>(ReadServices services, LiveGeneration live, ViewEntry entry, QueryPlan<R> plan) {

    private static final Backoff PAUSES = Backoff.ofMillis(1, 50);

    // An index that is behind is waited for about as long as a scan would take, within these bounds.
    private static final long SCANNED_BYTES_A_MILLISECOND = 100_000;
    private static final long SHORTEST_WAIT_MILLIS = 50;
    private static final long LONGEST_WAIT_MILLIS = 10_000;

    /** Returns nothing if the documents have not reached a position. */
    Optional<GridMap.Answer<R>> run(Position asked, boolean askStore) {
        Position needed = live.needed(entry, asked);
        return live.readGrid(grid -> inGrid(grid, needed)).orIfAbsent(() -> outsideGrid(needed, askStore));
    }

    private Optional<GridMap.Answer<R>> outsideGrid(Position needed, boolean askStore) {
        if (live.stored().vouchFor(PartitionSet.ALL, needed, askStore).isEmpty()) {
            return Optional.empty();
        }
        return byKeys(needed)
                .or(() -> withIndex(
                        needed,
                        (query, census) -> query.run().map(result -> new GridMap.Answer<>(result, census.problems()))))
                .or(() -> services.scans().run(DocumentScan.of(live.stored(), plan), plan, needed));
    }

    /** Says which way the query would take now. */
    String explain(String view) {
        return live.askGrid(grid ->
                        grid.census().map(complete -> Statement.accessInGrid(view, grid.indexesFor(plan.where()))))
                .or(() -> keysIn(plan.where()).map(keys -> "key lookup in the document store of " + view))
                .or(() -> withIndex(
                        Position.START,
                        (query, census) ->
                                Optional.of("search index lookup in " + view).filter(any -> query.isWorthwhile())))
                .orElse(Statement.accessByScan(view));
    }

    /** Asks a grid that holds every partition. */
    private GridReply<GridMap.Answer<R>> inGrid(GridMap grid, Position needed) {
        // While some members load, the others would search their shares in vain.
        if (!live.wasComplete() && !live.noteComplete(grid.census().isPresent())) {
            return GridReply.absent();
        }
        // A view's documents never expire, so any time will do.
        return grid.run(plan, needed, Instant.EPOCH)
                .map(GridReply::answered)
                .orElseGet(
                        () -> live.noteComplete(grid.census().isPresent()) ? GridReply.behind() : GridReply.absent());
    }

    private Optional<GridMap.Answer<R>> byKeys(Position needed) {
        return keysIn(plan.where()).flatMap(keys -> live.stored().run(plan, keys, needed));
    }

    /** Returns the only keys that can pass a filter, if it names them. */
    private static Optional<List<String>> keysIn(Condition where) {
        if (where instanceof Condition.In in && in.field().equals(Schema.KEY)) {
            return Optional.of(in.values().stream()
                    .map(String.class::cast)
                    .filter(Names::isId)
                    .distinct()
                    .toList());
        }
        return where instanceof Condition.And
                ? where.parts().stream().flatMap(part -> keysIn(part).stream()).findFirst()
                : Optional.empty();
    }

    /** Uses the index once it has all that the documents have now, unless it is paused, far behind or down. */
    private <T> Optional<T> withIndex(Position needed, BiFunction<IndexQuery<R>, Census, Optional<T>> use) {
        if (!IndexQuery.canHelp(plan)
                || !live.isIndexCreated(entry)
                || entry.pace(Part.SEARCH).paused()
                || !live.isIndexUp()) {
            return Optional.empty();
        }
        Position goal = live.storage()
                .documents()
                .checkpoints()
                .read()
                .highest()
                .position()
                .max(needed);
        try {
            return awaitIndex(goal)
                    .flatMap(index -> live.censusForIndex()
                            .flatMap(census -> use.apply(new IndexQuery<>(index, plan, census.documents()), census)));
        } catch (MillraceException e) {
            if (!ReadRouter.mayPass(e)) {
                throw e;
            }
            live.noteIndexFailed();
            return Optional.empty();
        }
    }

    private Optional<SearchIndex> awaitIndex(Position goal) {
        long scanMillis = live.storage().cachedCounts().total().bytes() / SCANNED_BYTES_A_MILLISECOND;
        Duration patience =
                Duration.ofMillis(Math.max(SHORTEST_WAIT_MILLIS, Math.min(scanMillis, LONGEST_WAIT_MILLIS)));
        var wait = new Wait(services.progress(), services.scheduler().patience(patience), PAUSES);
        for (boolean askStore = true; ; askStore = !wait.pause()) {
            Optional<SearchIndex> index = live.indexAt(entry, goal, askStore);
            if (index.isPresent()
                    || wait.isOver()
                    || live.storage().indexCheckpoints().cached().overall().isEmpty()) {
                return index;
            }
        }
    }
}

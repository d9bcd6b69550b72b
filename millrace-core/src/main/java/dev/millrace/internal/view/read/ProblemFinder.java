package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a generation's problems. They are stored nowhere of their own: a parked document holds its cause, a value that
 * does not fit shows in the grid, and the index keeps what it rejected. So a problem clears exactly when its document does.
 */
public record ProblemFinder(ViewStorage storage, LogReader log) {
    private static final int REJECTIONS_COMPARED = Limits.PAGE_ITEMS;

    public List<Problem> list(Generation generation, int limit) {
        List<Problem> problems = new ArrayList<>();
        inGrid(generation).limit(limit).forEach(entry -> problems.add(describe(generation, entry)));
        if (problems.size() < limit) {
            for (SearchIndex.Rejection rejected : rejections(generation, limit - problems.size())) {
                problems.add(
                        at(rejected.position(), rejected.key(), "the search index rejected it: " + rejected.reason()));
            }
        }
        return problems;
    }

    /** Returns whether a build has a problem that the live generation lacks. */
    public boolean hasNew(Generation build, Generation live) {
        if (!build.grid().equals(live.grid()) && hasNewInGrid(build, live)) {
            return true;
        }
        List<SearchIndex.Rejection> rejected = rejections(build, REJECTIONS_COMPARED);
        if (rejected.isEmpty()) {
            return false;
        }
        Set<String> known = rejections(live, REJECTIONS_COMPARED).stream()
                .map(SearchIndex.Rejection::key)
                .collect(Collectors.toSet());
        return !rejected.stream().map(SearchIndex.Rejection::key).allMatch(known::contains)
                || storage.of(build).index().index().countRejections()
                        > storage.of(live).index().index().countRejections();
    }

    private boolean hasNewInGrid(Generation build, Generation live) {
        return withProblems(build).anyMatch(partition -> {
            Map<String, Document.State> known =
                    grid(live).problems(partition).stream().collect(Collectors.toMap(GridEntry::key, GridEntry::state));
            return grid(build).problems(partition).stream().anyMatch(entry -> {
                Document.State before = known.get(entry.key());
                return before == null || (entry.state() == Document.State.PARKED && before != Document.State.PARKED);
            });
        });
    }

    private Stream<GridEntry> inGrid(Generation generation) {
        return withProblems(generation)
                .boxed()
                .flatMap(partition ->
                        grid(generation).problems(partition).stream().sorted(Comparator.comparing(GridEntry::key)));
    }

    private GridMap grid(Generation generation) {
        return storage.of(generation).grid().map();
    }

    private IntStream withProblems(Generation generation) {
        return grid(generation).census().problems() == 0 ? IntStream.empty() : PartitionSet.ALL.stream();
    }

    private List<SearchIndex.Rejection> rejections(Generation generation, int limit) {
        if (generation.indexIdentity() == null) {
            return List.of();
        }
        SearchIndex index = storage.of(generation).index().index();
        index.refresh();
        return index.rejections(limit);
    }

    private Problem describe(Generation generation, GridEntry entry) {
        if (entry.state() == Document.State.PARKED) {
            return Projection.problemOf(entry.body());
        }
        return at(
                entry.position(),
                entry.key(),
                String.join(
                        "; ", generation.outline().schema().read(entry.body()).misfits()));
    }

    private Problem at(Position position, String key, String message) {
        Event event = log.read(position, Direction.BACKWARD, 1, 1).stream()
                .findFirst()
                .orElseThrow(() -> Code.LOG_MISMATCH.failure("the log has lost the event at " + position));
        return new Problem(key, event.stream(), event.version(), message);
    }
}

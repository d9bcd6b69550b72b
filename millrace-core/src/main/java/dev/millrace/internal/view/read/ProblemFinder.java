package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.log.Direction;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a generation's problems. They are stored nowhere of their own: a parked document holds its cause, a value that
 * does not fit shows in the document, and the index keeps what it rejected. So a problem clears exactly when its document does.
 */
public record ProblemFinder(ViewStorage storage, LogReader log) {
    private static final int REJECTIONS_COMPARED = Limits.PAGE_ITEMS;

    public List<Problem> list(Generation generation, int limit) {
        List<Problem> problems = new ArrayList<>();
        inDocuments(generation)
                .flatMap(List::stream)
                .limit(limit)
                .forEach(entry -> problems.add(describe(generation, entry)));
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
        if (!build.grid().equals(live.grid()) && hasNewInDocuments(build, live)) {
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

    private boolean hasNewInDocuments(Generation build, Generation live) {
        Schema schema = live.outline().schema();
        return inDocuments(build).filter(found -> !found.isEmpty()).anyMatch(found -> {
            Map<String, Document.State> known = new HashMap<>();
            storage.of(live)
                    .documents()
                    .table()
                    .get(found.stream().map(GridEntry::key).toList(), document -> {
                        if (Census.of(GridEntry.of(document), schema).problems() > 0) {
                            known.put(document.key(), document.state());
                        }
                    });
            return found.stream().anyMatch(entry -> {
                Document.State before = known.get(entry.key());
                return before == null || (entry.state() == Document.State.PARKED && before != Document.State.PARKED);
            });
        });
    }

    /** Returns the documents that have a problem, a few at a time: from the grid, or else from the partitions that count any. */
    private Stream<List<GridEntry>> inDocuments(Generation generation) {
        GenerationStorage copies = storage.of(generation);
        Census inGrid = copies.gridCensus().orElse(null);
        if (inGrid != null) {
            return (inGrid.problems() == 0 ? PartitionSet.NONE : PartitionSet.ALL)
                    .stream()
                            .mapToObj(partition -> copies.grid().map().problems(partition).stream()
                                    .sorted(Comparator.comparing(GridEntry::key))
                                    .toList());
        }
        Counts counts = copies.countsIn(copies.documents().checkpoints().read());
        Schema schema = generation.outline().schema();
        return copies.documents()
                .table()
                .pages(PartitionSet.where(partition -> !counts.exact().contains(partition)
                        || counts.partitions().get(partition).problems() != 0))
                .map(page -> page.stream()
                        .map(GridEntry::of)
                        .filter(entry -> Census.of(entry, schema).problems() > 0)
                        .toList());
    }

    private List<SearchIndex.Rejection> rejections(Generation generation, int limit) {
        if (!generation.searchable() || generation.indexIdentity() == null) {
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

    /** A document's last event may be a request to erase, or have expired. It is then named by its key alone. */
    private Problem at(Position position, String key, String message) {
        return log.read(position, Direction.BACKWARD, 1, 1).stream()
                .filter(event -> event.position().equals(position) && !SystemStreams.has(event.stream()))
                .map(event -> new Problem(key, event.stream(), event.version(), message))
                .findFirst()
                .orElseGet(() -> new Problem(key, new StreamId(key), Version.FIRST, message));
    }
}

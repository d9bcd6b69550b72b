package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.json.Cursors;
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
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Problem;
import dev.millrace.view.Problems;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a generation's problems. They are stored nowhere of their own: a parked document holds its cause, a value that
 * does not fit shows in the document, and the index keeps what it rejected. So a problem clears exactly when its document does.
 */
public record ProblemFinder(ViewStorage storage, LogReader log) {
    private static final int REJECTIONS_COMPARED = Limits.PAGE_ITEMS;

    /**
     * Where a page begins: the documents come first, by partition and key, and then what the index rejected, by key.
     *
     * @param after a key; empty for the start of that part
     */
    private record Place(int generation, boolean inIndex, String after) {
        Place {
            Cursors.checkKey(after);
        }
    }

    public Problems page(Generation generation, @Nullable String cursor, int limit) {
        int number = generation.number();
        Place last = cursor == null ? new Place(number, false, "") : Cursors.read(cursor, Place.class);
        Generation.checkCursor(last.generation, number);
        List<Problem> problems = new ArrayList<>();
        if (!last.inIndex) {
            for (GridEntry entry : inDocuments(generation, last.after)
                    .flatMap(List::stream)
                    .limit(limit + 1L)
                    .toList()) {
                if (problems.size() == limit) {
                    return new Problems(problems, Cursors.write(last));
                }
                problems.add(describe(generation, entry));
                last = new Place(number, false, entry.key());
            }
            last = new Place(number, true, "");
        }
        int room = limit - problems.size();
        for (SearchIndex.Rejection rejected :
                rejections(generation, last.after, Math.min(room + 1, Limits.PAGE_ITEMS))) {
            if (problems.size() == limit) {
                return new Problems(problems, Cursors.write(last));
            }
            problems.add(at(rejected.position(), rejected.key(), "the search index rejected it: " + rejected.reason()));
            last = new Place(number, true, rejected.key());
        }
        boolean hasMore = room == Limits.PAGE_ITEMS
                && problems.size() == limit
                && !rejections(generation, last.after, 1).isEmpty();
        return new Problems(problems, hasMore ? Cursors.write(last) : null);
    }

    /** Returns whether a build has a problem that the live generation lacks. */
    public boolean hasNew(Generation build, Generation live) {
        if (!build.grid().equals(live.grid()) && hasNewInDocuments(build, live)) {
            return true;
        }
        List<SearchIndex.Rejection> rejected = rejections(build, "", REJECTIONS_COMPARED);
        if (rejected.isEmpty()) {
            return false;
        }
        Set<String> known = rejections(live, "", REJECTIONS_COMPARED).stream()
                .map(SearchIndex.Rejection::key)
                .collect(Collectors.toSet());
        return !rejected.stream().map(SearchIndex.Rejection::key).allMatch(known::contains)
                || storage.of(build).index().index().countRejections()
                        > storage.of(live).index().index().countRejections();
    }

    private boolean hasNewInDocuments(Generation build, Generation live) {
        Schema schema = live.outline().schema();
        return inDocuments(build, "").filter(found -> !found.isEmpty()).anyMatch(found -> {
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

    /**
     * Returns the documents that have a problem, a few at a time: from the grid, or else from the partitions that count any.
     * Both give one order, by partition and then by key, so a list goes on when the view leaves the grid.
     */
    private Stream<List<GridEntry>> inDocuments(Generation generation, String after) {
        GenerationStorage copies = storage.of(generation);
        int first = after.isEmpty() ? 0 : Partitions.of(after);
        IntFunction<String> start = partition -> partition == first ? after : "";
        Census inGrid = copies.gridCensus().orElse(null);
        if (inGrid != null) {
            return PartitionSet.where(partition -> partition >= first && inGrid.problems() != 0).stream()
                    .mapToObj(partition -> copies.grid().map().problems(partition).stream()
                            .filter(entry -> ValueOrder.compare(entry.key(), start.apply(partition)) > 0)
                            .sorted(Comparator.comparing(GridEntry::key, ValueOrder::compare))
                            .toList());
        }
        Counts counts = copies.countsIn(copies.documents().checkpoints().read());
        Schema schema = generation.outline().schema();
        return PartitionSet.where(partition -> partition >= first
                        && (!counts.exact().contains(partition)
                                || counts.partitions().get(partition).problems() != 0))
                .stream()
                .boxed()
                .flatMap(partition -> copies.documents().table().pages(partition, start.apply(partition)))
                .map(page -> page.stream()
                        .map(GridEntry::of)
                        .filter(entry -> Census.of(entry, schema).problems() > 0)
                        .toList());
    }

    private List<SearchIndex.Rejection> rejections(Generation generation, String after, int limit) {
        if (!generation.searchable() || generation.indexIdentity() == null) {
            return List.of();
        }
        SearchIndex index = storage.of(generation).index().index();
        index.refresh();
        return index.rejections(after, limit);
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

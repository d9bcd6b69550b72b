package dev.millrace.internal.view.storage;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.view.Verification;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A generation's map in the grid. Its progress is in the marks, which are lost whenever the entries are. */
public record GridCopy(String name, GridMap map, GridSpace space) implements ViewCopy {

    public static Set<Position> mayReflect(Map<Integer, Mark> marks) {
        return marks.values().stream().map(Mark::mayReflect).collect(Collectors.toSet());
    }

    /** Notes in the marks that their partitions may reflect some documents. That must precede the write. */
    public void announce(Map<Integer, Long> tokens, List<Document> documents) {
        Position newest = documents.stream().map(Document::position).reduce(Position.START, Position::max);
        map.change(
                PartitionSet.of(documents.stream()
                        .mapToInt(Document::partition)
                        .distinct()
                        .toArray()),
                partition -> new MarkChange.Reflect(requireNonNull(tokens.get(partition)), newest));
    }

    /** Returns the partitions that refused a document, because they have been lost or evicted since their tokens were read. */
    public PartitionSet write(Map<Integer, Long> tokens, List<Document> documents) {
        List<GridEntry> entries = documents.stream().map(GridEntry::of).toList();
        return space.write(name, () -> map.put(tokens, entries));
    }

    @Override
    public Verification.Copy kind() {
        return Verification.Copy.GRID;
    }

    @Override
    public CopyProgress progress() {
        return progressOf(map.marks(PartitionSet.ALL));
    }

    static CopyProgress progressOf(Map<Integer, Mark> marks) {
        List<Position> watermarks = marks.values().stream()
                .filter(Mark::loaded)
                .map(Mark::watermark)
                .toList();
        return new CopyProgress(
                watermarks.size(),
                watermarks.size() < Partitions.COUNT ? Optional.empty() : Optional.of(Collections.min(watermarks)));
    }

    @Override
    public Optional<IntFunction<Position>> scan(PartitionSet partitions, Consumer<Held> receiver) {
        Map<Integer, Mark> before = map.marks(partitions);
        if (!partitions.stream().allMatch(partition -> Mark.covers(before.get(partition), Position.START))) {
            return Optional.empty();
        }
        partitions.forEach(partition -> map.entries(partition).forEach(entry -> receiver.accept(held(entry))));
        return Mark.tokensOf(before).equals(Mark.tokensOf(map.marks(partitions)))
                ? Optional.of(partition -> requireNonNull(before.get(partition)).watermark())
                : Optional.empty();
    }

    @Override
    public boolean repair(String key, @Nullable Held seen, @Nullable Document correct) {
        map.replace(key, seen == null ? null : seen.revision(), correct == null ? null : GridEntry.of(correct));
        return true;
    }

    private static Held held(GridEntry entry) {
        return Held.of(
                new Document(entry.key(), entry.revision(), entry.position(), entry.state(), entry.body(), Json.NULL),
                Form.ENTRY);
    }
}

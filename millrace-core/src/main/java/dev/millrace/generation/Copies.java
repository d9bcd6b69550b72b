package dev.millrace.generation;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.HistoryRecord;
import dev.millrace.follower.Checkpoints;
import dev.millrace.grid.GridMap;
import dev.millrace.grid.Mark;
import dev.millrace.index.SearchIndex;
import dev.millrace.index.SearchStore;
import dev.millrace.log.LogReader;
import dev.millrace.log.Position;
import dev.millrace.task.Signal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds a generation's documents, grid, index and checkpoints. It is safe for any number of threads. */
final class Copies {
    private final Stores stores;
    private final Map<String, Checkpoints> checkpoints = new ConcurrentHashMap<>();
    private final Map<String, Visibility> visibilities = new ConcurrentHashMap<>();
    private final Map<String, GenerationTable> tables = new ConcurrentHashMap<>();
    private final Map<String, SearchIndex> indexes = new ConcurrentHashMap<>();
    private final Map<String, CopyHistory> histories = new ConcurrentHashMap<>();
    private final Signal progress = new Signal();

    Copies(Stores stores) {
        this.stores = stores;
    }

    Stores stores() {
        return stores;
    }

    LogReader log() {
        return stores.log();
    }

    /** Is raised whenever this member moves a copy on, or learns of a change to the catalog. */
    Signal progress() {
        return progress;
    }

    GenerationTable table(Generation generation) {
        return tables.computeIfAbsent(generation.documents(), name -> new GenerationTable(stores.documents(), name));
    }

    GridMap grid(Generation generation) {
        return stores.grid().map(generation.grid(), generation.outline().schema());
    }

    SearchIndex index(Generation generation) {
        SearchStore search = stores.search().get();
        return indexes.computeIfAbsent(
                generation.indexFollower(), name -> search.index(generation.index(), generation.indexDefinition()));
    }

    CopyHistory documentHistory(Generation generation) {
        return history(generation.documents(), table(generation));
    }

    CopyHistory indexHistory(Generation generation) {
        return history(generation.indexFollower(), index(generation));
    }

    Visibility visibility(Generation generation) {
        return visibilities.computeIfAbsent(generation.indexFollower(), name -> new Visibility());
    }

    Checkpoints documentCheckpoints(Generation generation) {
        return checkpoints(generation.documents());
    }

    Checkpoints indexCheckpoints(Generation generation) {
        return checkpoints(generation.indexFollower());
    }

    /** Returns the marks of the partitions that are loaded. */
    List<Mark> loadedMarks(Generation generation) {
        return grid(generation).marks(PartitionSet.ALL).values().stream()
                .filter(Mark::loaded)
                .toList();
    }

    /** Returns how far the whole grid has got, or nothing while a part of it is not loaded. */
    Optional<Position> watermark(Generation generation) {
        return watermarkOf(loadedMarks(generation));
    }

    static Optional<Position> watermarkOf(List<Mark> loaded) {
        return loaded.size() < Partitions.COUNT
                ? Optional.empty()
                : loaded.stream().map(Mark::watermark).min(Comparator.naturalOrder());
    }

    /** Returns the tables and indexes that this member has handles on, each named as its follower is. */
    Set<String> known() {
        return Set.copyOf(checkpoints.keySet());
    }

    void forget(Set<String> followers) {
        Stream.of(histories, visibilities, checkpoints, tables, indexes)
                .forEach(known -> known.keySet().removeAll(followers));
    }

    private CopyHistory history(String follower, HistoryRecord record) {
        Checkpoints saved = checkpoints(follower);
        return histories.computeIfAbsent(follower, name -> new CopyHistory(record, saved, log()));
    }

    private Checkpoints checkpoints(String follower) {
        return checkpoints.computeIfAbsent(
                follower, name -> new Checkpoints(stores.documents().catalog(), log(), name));
    }
}

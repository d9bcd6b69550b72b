package dev.millrace.generation;

import dev.millrace.document.DocumentStore;
import dev.millrace.follower.Checkpoints;
import dev.millrace.grid.Grid;
import dev.millrace.task.Task;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes the tables, maps and checkpoints that no generation refers to. It runs on for good, because a member that was
 * frozen may write to a dropped generation at any later time.
 */
final class Sweeper implements Task {
    private static final Duration SOON = Duration.ofSeconds(1);
    private static final Duration AT_THE_LATEST = Duration.ofSeconds(30);

    private final Copies copies;
    private final ViewCatalog catalog;
    private Duration rest = SOON;

    Sweeper(Copies copies, ViewCatalog catalog) {
        this.copies = copies;
        this.catalog = catalog;
    }

    @Override
    public Duration step() {
        DocumentStore documents = copies.stores().documents();
        Grid grid = copies.stores().grid();
        // Listed before the catalog is read: nothing is created until the catalog names it.
        Set<String> tables = ofViews(documents.tables().stream());
        Set<String> maps = ofViews(grid.maps().stream());
        Set<String> followers = ofViews(documents.catalog().list(Checkpoints.PREFIX).keySet().stream()
                .map(name -> name.substring(Checkpoints.PREFIX.length())));
        Set<String> handles = ofViews(copies.known().stream());
        Set<String> kept = new HashSet<>();
        for (ViewEntry entry : catalog.read()) {
            entry.kept()
                    .forEach(generation -> kept.addAll(List.of(generation.documents(), generation.indexFollower())));
            entry.active().forEach(generation -> maps.remove(generation.grid()));
        }
        tables.removeAll(kept);
        followers.removeAll(kept);
        maps.forEach(grid::destroy);
        followers.forEach(follower -> documents.catalog().delete(Checkpoints.PREFIX + follower));
        handles.removeAll(kept);
        copies.forget(handles);
        Independently.forEach(tables, documents::drop);
        boolean wasClean = maps.isEmpty() && followers.isEmpty() && tables.isEmpty();
        rest = wasClean ? Collections.min(List.of(rest.multipliedBy(2), AT_THE_LATEST)) : SOON;
        return rest;
    }

    private static Set<String> ofViews(Stream<String> names) {
        return names.filter(
                        name -> name.startsWith(Generation.STORAGE_PREFIX) || name.startsWith(Generation.INDEX_PREFIX))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}

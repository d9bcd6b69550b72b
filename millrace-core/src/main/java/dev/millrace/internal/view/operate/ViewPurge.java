package dev.millrace.internal.view.operate;

import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.removal.DataHolder;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.PendingBuild;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.internal.view.storage.CopyProgress;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.internal.view.storage.ViewStores;
import dev.millrace.internal.view.write.FollowerSupervisor;
import dev.millrace.log.Direction;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views' share of purges and retention, on one member. For one thread. */
public final class ViewPurge implements DataHolder {
    private final ViewStorage storage;
    private final RedactedLog log;
    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final Switcher switcher;
    private final FollowerSupervisor followers;
    private final Function<String, Optional<TaskFailure>> failures;

    /** For each table, up to which request it is known to hold nothing erased. */
    private final Map<Table, Position> cleanUpTo = new HashMap<>();

    /** A restored catalog may give a name to another table. */
    private record Table(String name, Position horizon) {
        static Table of(Generation generation) {
            return new Table(generation.documents(), generation.horizon());
        }
    }

    public ViewPurge(
            ViewStorage storage,
            ViewCatalog catalog,
            LocalDefinitions definitions,
            Switcher switcher,
            FollowerSupervisor followers,
            Function<String, Optional<TaskFailure>> failures) {
        this.failures = failures;
        this.storage = storage;
        this.log = storage.stores().log();
        this.catalog = catalog;
        this.definitions = definitions;
        this.switcher = switcher;
        this.followers = followers;
    }

    @Override
    public List<String> replaceStale(Position goal) {
        List<ViewEntry> entries = catalog.read();
        cleanUpTo.keySet().retainAll(kept(entries).map(Table::of).collect(Collectors.toSet()));
        List<String> waitingFor = new ArrayList<>();
        for (ViewEntry entry : entries) {
            Set<Table> stale = entry.kept().stream()
                    .filter(generation -> isStale(generation, goal))
                    .map(Table::of)
                    .collect(Collectors.toSet());
            if (!stale.isEmpty()) {
                Predicate<Generation> isStale = generation -> stale.contains(Table.of(generation));
                Position head = log.head();
                waitingFor.add("view " + entry.name() + ", "
                        + describe(catalog.update(entry.name(), now -> now.purging(isStale, head)), isStale));
            }
        }
        return waitingFor;
    }

    @Override
    public List<String> deleteLeftovers() {
        List<ViewEntry> entries = catalog.read();
        if (followers.worksBeyond(kept(entries).map(Generation::documents).collect(Collectors.toSet()))) {
            return List.of("the work on old generations to end");
        }
        storage.sweep(catalog);
        ViewStores stores = storage.stores();
        boolean hasIndexes = kept(entries).anyMatch(Generation::searchable);
        if (!hasIndexes && stores.search().ifOpen().isEmpty()) {
            return List.of();
        }
        if (stores.searchSetting() == ViewStores.SearchSetting.MISSING) {
            return List.of("a member that has the search index");
        }
        Map<String, String> existing = stores.search().get().identities();
        List<Generation> kept = kept(catalog.read()).toList();
        if (stores.searchSetting() == ViewStores.SearchSetting.PRIVATE
                && kept.stream()
                        .anyMatch(each -> each.indexIdentity() != null
                                && !each.indexIdentity().equals(existing.get(each.index())))) {
            return List.of("the process that keeps the embedded search index");
        }
        return kept.stream().map(Generation::index).toList().containsAll(existing.keySet())
                ? List.of()
                : List.of("old search indexes to be deleted");
    }

    @Override
    public Map<String, Optional<Position>> needs(RetentionRule rule) {
        Map<String, Optional<Position>> needs = new TreeMap<>();
        for (ViewEntry entry : catalog.read()) {
            for (Generation generation : entry.active()) {
                ViewOutline outline = generation.outline();
                if (rule.floor().concerns(outline.filter())) {
                    String name = "version " + outline.version() + " of view " + outline.name();
                    Optional<Boolean> bears = outline.isPartial()
                            ? Optional.of(true)
                            : definitions
                                    .find(outline)
                                    .map(held -> TableFold.bears(outline, held.projection(), rule.isByAge()));
                    if (bears.orElse(true)) {
                        needs.merge(
                                name,
                                bears.map(any -> reached(generation)),
                                (one, other) -> one.flatMap(first -> other.map(first::min)));
                    } else {
                        needs.put(name + NEEDS_ALL, Optional.of(Position.START));
                    }
                }
            }
        }
        return needs;
    }

    private Position reached(Generation generation) {
        GenerationStorage copies = storage.of(generation);
        Stream<CopyProgress> index = generation.hasIndex()
                ? Stream.of(CopyProgress.of(copies.indexCheckpoints().read()))
                : Stream.empty();
        return Stream.concat(
                        Stream.of(
                                copies.documents().progress(),
                                copies.servingProgress().get(0)),
                        index)
                .map(progress -> progress.reached().orElse(Position.START))
                .reduce(Position.END, Position::min);
    }

    /** Returns whether a generation's table may hold something that a request up to the goal has erased. */
    private boolean isStale(Generation generation, Position goal) {
        Position clean = cleanUpTo.getOrDefault(Table.of(generation), generation.horizon());
        if (!goal.isAfter(clean)) {
            return false;
        }
        Filter filter = generation.outline().filter();
        Floors floors = log.notices().floors();
        boolean isStale = ErasureRequest.read(log, Long.MAX_VALUE, Direction.BACKWARD)
                .takeWhile(event -> event.position().isAfter(clean))
                .filter(event -> !event.position().isAfter(goal))
                .map(ErasureRequest::of)
                .anyMatch(request -> request.mayConcern(filter)
                        || request.includers().contains(filter.streamPrefix())
                        || !request.expiredIn(filter, floors).isEmpty());
        if (!isStale) {
            cleanUpTo.put(Table.of(generation), goal);
        }
        return isStale;
    }

    private String describe(ViewEntry entry, Predicate<Generation> isStale) {
        PendingBuild build = entry.building();
        if (build == null) {
            return entry.pinned().stream()
                    .filter(isStale)
                    .findFirst()
                    .map(pinned -> "whose version " + pinned.outline().version()
                            + " a member still reads; stop or upgrade that member")
                    .orElse("whose old generation is being dropped");
        }
        String held = switcher.stateOf(build).held();
        return held == null
                ? "which is being rebuilt"
                        + failures.apply(entry.name())
                                .map(failure -> ", and waits: " + failure.message())
                                .orElse("")
                : "whose build does not go live, since " + held;
    }

    private static Stream<Generation> kept(List<ViewEntry> entries) {
        return entries.stream().flatMap(entry -> entry.kept().stream());
    }
}

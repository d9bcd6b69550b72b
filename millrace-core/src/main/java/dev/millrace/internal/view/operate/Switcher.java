package dev.millrace.internal.view.operate;

import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.task.Independently;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.PendingBuild;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.internal.view.read.ProblemFinder;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each build live once it has caught up and nothing holds it. Every member does this; the catalog lets one win. */
public final class Switcher implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(Switcher.class);
    private static final Duration WHILE_BUILDING = Duration.ofMillis(100);
    private static final Duration OTHERWISE = Duration.ofSeconds(1);

    private final ViewStorage storage;
    private final LogReader log;
    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final InstantSource clock;
    private final Map<String, BuildWatch> watches = new HashMap<>();
    private final Map<String, BuildState> states = new ConcurrentHashMap<>();

    /** What was last seen of a build, and why it does not go live by itself, if so. */
    record BuildState(
            BuildWatch.Sighting sighting, @Nullable String held) {}

    public Switcher(
            ViewStorage storage,
            LogReader log,
            ViewCatalog catalog,
            LocalDefinitions definitions,
            InstantSource clock) {
        this.storage = storage;
        this.log = log;
        this.catalog = catalog;
        this.definitions = definitions;
        this.clock = clock;
    }

    @Override
    public Duration step() {
        List<ViewEntry> building = catalog.cached().stream()
                .filter(entry -> entry.building() != null)
                .toList();
        Set<String> builds =
                building.stream().map(entry -> idOf(entry.requireBuild())).collect(Collectors.toSet());
        watches.keySet().retainAll(builds);
        states.keySet().retainAll(builds);
        Independently.forEach(building, this::judge);
        return states.values().stream().allMatch(state -> state.held != null && state.sighting.caughtUp())
                ? OTHERWISE
                : WHILE_BUILDING;
    }

    BuildState stateOf(PendingBuild build) {
        return states.getOrDefault(idOf(build), new BuildState(BuildWatch.Sighting.NONE, null));
    }

    /** Makes a build that has caught up live, unless the catalog has changed its mind about it. */
    ViewEntry switchTo(String view, PendingBuild build) {
        Generation generation = build.generation();
        if (generation.searchable()) {
            // The alias follows at once, and its clients ask for no refresh.
            storage.of(generation).index().index().refresh();
        }
        return catalog.update(view, entry -> entry.switchedTo(build));
    }

    private void judge(ViewEntry entry) {
        PendingBuild build = entry.requireBuild();
        BuildWatch watch =
                watches.computeIfAbsent(idOf(build), id -> new BuildWatch(storage, build.generation(), clock));
        BuildWatch.Sighting sighting = watch.look(build.generation(), entry.requireLive(), goalOf(entry));
        String held = holdOn(entry, watch, sighting.caughtUp());
        if (sighting.caughtUp() && held == null) {
            switchTo(entry.name(), build);
        }
        BuildState before = states.put(idOf(build), new BuildState(sighting, held));
        if (held != null
                && sighting.caughtUp()
                && (before == null || !before.sighting.caughtUp() || !held.equals(before.held))) {
            LOG.warn(
                    "Version {} of view {} is built, but does not go live: {}",
                    build.generation().outline().version(),
                    entry.name(),
                    held);
        }
    }

    /** A build need be no fresher than the live generation, unless that one is held back and the build is not. */
    private Position goalOf(ViewEntry entry) {
        Generation live = entry.requireLive();
        Position head = log.head();
        boolean isHeldBack = !entry.pace(Part.GRID).equals(Pace.FREE) || !definitions.isHeldSomewhere(live.outline());
        if (isHeldBack && !entry.requireBuild().generation().documents().equals(live.documents())) {
            return head;
        }
        return storage.of(live).reached().min(head);
    }

    private @Nullable String holdOn(ViewEntry entry, BuildWatch watch, boolean caughtUp) {
        PendingBuild build = entry.requireBuild();
        Generation generation = build.generation();
        if (!definitions.isHeldSomewhere(generation.outline())) {
            return "no member has the definition of version "
                    + generation.outline().version();
        }
        if (entry.pace(Part.BUILD).paused()
                && !(caughtUp && build.released() && build.kind() != ViewStatus.Kind.ROLLBACK)) {
            return "the build is paused";
        }
        if (build.released()) {
            return null;
        }
        Set<String> dropped =
                typesDroppedBy(generation.outline(), entry.requireLive().outline());
        if (!dropped.isEmpty()) {
            return "it no longer takes events of type " + String.join(", ", dropped)
                    + "; if their class has been renamed, give it an alias and raise the version, and otherwise switch";
        }
        if (caughtUp
                && watch.hasNewProblems(
                        () -> new ProblemFinder(storage, log).hasNew(generation, entry.requireLive()))) {
            return "it has problems that the live generation lacks";
        }
        // Asked afterwards: a partition that was lost meanwhile took its problems with it.
        if (caughtUp
                && storage.of(generation).servingProgress().get(0).reached().isEmpty()) {
            return "its grid is loading";
        }
        if (caughtUp
                && generation.outline().cache() == Cache.ALL
                && storage.of(generation).gridCensus().isEmpty()) {
            Optional<String> shortage = storage.stores()
                    .space()
                    .shortageReplacing(
                            entry.requireLive().grid(),
                            storage.of(generation).cachedCounts().total().bytes());
            if (shortage.isPresent()) {
                return shortage.get();
            }
        }
        return generation.outline().manualSwitch() ? "the view's switch is manual" : null;
    }

    /** In Java the types follow from the names of classes, so one can be left out by accident. */
    private static Set<String> typesDroppedBy(ViewOutline build, ViewOutline live) {
        Set<String> dropped = new TreeSet<>(live.filter().types());
        dropped.removeAll(build.filter().types());
        return build.source() != null || build.filter().types().isEmpty() ? Set.of() : dropped;
    }

    private static String idOf(PendingBuild build) {
        return build.generation().grid() + " " + build.generation().number();
    }
}

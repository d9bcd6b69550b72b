package dev.millrace.generation;

import dev.millrace.follower.Pace;
import dev.millrace.log.Position;
import dev.millrace.task.Task;
import dev.millrace.view.Outline;
import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each build live once it has caught up and nothing holds it. Every member does this; the catalog lets one win. */
final class Switcher implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(Switcher.class);
    private static final Duration WHILE_BUILDING = Duration.ofMillis(100);
    private static final Duration OTHERWISE = Duration.ofSeconds(1);

    private final Copies copies;
    private final ViewCatalog catalog;
    private final Definitions definitions;
    private final InstantSource clock;
    private final Map<String, BuildWatch> watches = new HashMap<>();
    private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();

    /** What was last seen of a build, and why it does not go live by itself, if so. */
    record Verdict(BuildWatch.Sighting sighting, @Nullable String held) {}

    Switcher(Copies copies, ViewCatalog catalog, Definitions definitions, InstantSource clock) {
        this.copies = copies;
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
        verdicts.keySet().retainAll(builds);
        Independently.forEach(building, this::judge);
        return verdicts.values().stream().allMatch(verdict -> verdict.held != null && verdict.sighting.caughtUp())
                ? OTHERWISE
                : WHILE_BUILDING;
    }

    Verdict verdictOn(Build build) {
        return verdicts.getOrDefault(idOf(build), new Verdict(BuildWatch.Sighting.NONE, null));
    }

    /** Makes a build that has caught up live, unless the catalog has changed its mind about it. */
    ViewEntry switchTo(String view, Build build) {
        Generation generation = build.generation();
        if (generation.searchable()) {
            // The alias follows at once, and its clients ask for no refresh.
            copies.index(generation).refresh();
        }
        return catalog.update(view, entry -> entry.switchedTo(build));
    }

    private void judge(ViewEntry entry) {
        Build build = entry.requireBuild();
        BuildWatch.Sighting sighting = watches.computeIfAbsent(idOf(build), id -> new BuildWatch(copies, clock))
                .look(build.generation(), entry.requireLive(), goalOf(entry));
        String held = holdOn(entry, sighting.caughtUp());
        if (sighting.caughtUp() && held == null) {
            switchTo(entry.name(), build);
        }
        Verdict before = verdicts.put(idOf(build), new Verdict(sighting, held));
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
        Position head = copies.log().head();
        boolean isHeldBack = !entry.pace(Part.GRID).equals(Pace.FREE) || !definitions.isHeldSomewhere(live.outline());
        if (isHeldBack && !entry.requireBuild().generation().documents().equals(live.documents())) {
            return head;
        }
        return copies.watermark(live).orElse(head).min(head);
    }

    private @Nullable String holdOn(ViewEntry entry, boolean caughtUp) {
        Build build = entry.requireBuild();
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
        if (caughtUp && new Problems(copies).hasNew(generation, entry.requireLive())) {
            return "it has problems that the live generation lacks";
        }
        // Asked afterwards: a partition that was lost meanwhile took its problems with it.
        if (caughtUp && copies.watermark(generation).isEmpty()) {
            return "its grid is loading";
        }
        return generation.outline().manualSwitch() ? "the view's switch is manual" : null;
    }

    /** In Java the types follow from the names of classes, so one can be left out by accident. */
    private static Set<String> typesDroppedBy(Outline build, Outline live) {
        Set<String> dropped = new TreeSet<>(live.filter().types());
        dropped.removeAll(build.filter().types());
        return build.source() != null || build.filter().types().isEmpty() ? Set.of() : dropped;
    }

    private static String idOf(Build build) {
        return build.generation().grid() + " " + build.generation().number();
    }
}

package dev.millrace.internal.view.catalog;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.log.Position;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.view.Part;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.ViewStatus;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view's record in the catalog, and every change that it can undergo. Each change is one compare-and-set, so a view
 * has exactly one live generation whatever crashes or races. A generation that the record no longer names is dropped.
 *
 * @param name in lower case
 * @param lastNumber the highest generation number ever given out, kept when the view is dropped
 * @param lastGrid how many times a generation has been given a new map, which tells those maps apart
 * @param highest the definition with the highest version ever applied
 * @param live null if the view has been dropped
 * @param pinned generations of other versions that follow the log too, for members that cannot read the live one
 */
public record ViewEntry(
        String name,
        int lastNumber,
        int lastGrid,
        @Nullable ViewOutline highest,
        @Nullable Generation live,
        @Nullable PendingBuild building,
        @Nullable Generation previous,
        List<Generation> pinned,
        OperatorSettings controls) {

    static ViewEntry unused(String name) {
        return new ViewEntry(name, 0, 0, null, null, null, null, List.of(), OperatorSettings.NONE);
    }

    public static MillraceException notFound(String name) {
        return Code.NOT_FOUND.failure("there is no view called " + name + "; declare or apply it first");
    }

    public Generation requireLive() {
        if (live == null) {
            throw notFound(name);
        }
        return live;
    }

    public PendingBuild requireBuild() {
        requireLive();
        if (building == null) {
            throw wrongState("has no build under way; start one with a higher version, a rebuild or a reindex");
        }
        return building;
    }

    /** Returns this if the live generation is the one that an operator means. */
    public ViewEntry expectingLive(int number) {
        return expecting(number, requireLive(), "serves");
    }

    /** Returns this if the build is the generation that an operator means. */
    public ViewEntry expectingBuild(int number, String verb) {
        return expecting(number, requireBuild().generation(), verb);
    }

    /** Returns the generations that follow the log. */
    public List<Generation> active() {
        return Stream.of(
                        Stream.ofNullable(live),
                        Stream.ofNullable(building).map(PendingBuild::generation),
                        pinned.stream())
                .flatMap(each -> each)
                .toList();
    }

    /** Returns the generations whose documents and indexes are kept. */
    public List<Generation> kept() {
        return Stream.concat(active().stream(), Stream.ofNullable(previous)).toList();
    }

    public Pace pace(Part part) {
        Double rate = controls.throttles().get(part);
        SearchOptions search = live == null ? null : live.outline().search();
        if (rate == null && part == Part.SEARCH && search != null) {
            rate = search.rate();
        }
        return new Pace(controls.paused().contains(part), rate);
    }

    /** Returns the pace of some work, which is that of its part while a live or pinned generation needs it. */
    public Pace paceOf(Predicate<Generation> needsIt, Part whileLive) {
        if (Stream.concat(Stream.ofNullable(live), pinned.stream()).anyMatch(needsIt)) {
            return pace(whileLive);
        }
        return building != null && needsIt.test(building.generation()) ? pace(Part.BUILD) : Pace.PAUSED;
    }

    /** Refuses a definition that differs from one that the catalog has under the same version. */
    public void checkAgreesWith(ViewOutline outline) {
        if (highest != null && !highest.name().equals(outline.name())) {
            throw Code.DEFINITION_CONFLICT.failure(
                    "views " + highest.name() + " and " + outline.name() + " differ only in letter case; rename one");
        }
        ViewOutline differing = Stream.concat(kept().stream().map(Generation::outline), Stream.ofNullable(highest))
                .filter(known -> known.version() == outline.version() && !known.definesSameAs(outline))
                .findFirst()
                .orElse(null);
        if (differing != null) {
            throw Code.DEFINITION_CONFLICT.failure(
                    "view " + outline.name() + " has another definition under version " + outline.version()
                            + outline.changeSince(differing)
                                    .map(change -> ", since " + change)
                                    .orElse("")
                            + "; raise its version to "
                            + (requireNonNull(highest).version() + 1)
                            + " to build the new one");
        }
    }

    public boolean hasSeen(ViewOutline outline) {
        return highest != null && outline.version() <= highest.version();
    }

    /** Makes sure that later generations get numbers above this one. */
    public ViewEntry skippingTo(int number) {
        return counting(number, lastGrid);
    }

    /** Keeps the counters of an earlier state, so that no storage name is used again after the catalog is restored. */
    ViewEntry notRepeating(ViewEntry earlier) {
        return counting(earlier.lastNumber, earlier.lastGrid);
    }

    /** Applies a definition. A version that is not above all earlier ones changes nothing. */
    public ViewEntry applying(ViewOutline outline, Position head) {
        checkAgreesWith(outline);
        if (hasSeen(outline)) {
            return this;
        }
        int number = lastNumber + 1;
        Generation fresh = Generation.fresh(number, outline, head);
        if (live == null) {
            return withHighest(outline).with(fresh, null, null);
        }
        // A new version that changes nothing at all asks for its parked keys to be tried again.
        PendingBuild build = outline.foldsSameAs(live.outline()) && !outline.definesSameAs(live.outline())
                ? new PendingBuild(live.successor(number, outline), ViewStatus.Kind.REINDEX, false)
                : new PendingBuild(fresh, ViewStatus.Kind.REBUILD, false);
        return withHighest(outline).with(live, build, previous);
    }

    public ViewEntry rebuilding(Position head) {
        Generation fresh = Generation.fresh(lastNumber + 1, requireIdle().outline(), head);
        return with(live, new PendingBuild(fresh, ViewStatus.Kind.REBUILD, false), previous);
    }

    public ViewEntry reindexing() {
        Generation current = requireIdle();
        if (!current.hasIndex()) {
            throw wrongState("has no search index; give it one with `search: true` and a higher version");
        }
        Generation next = current.successor(lastNumber + 1, current.outline());
        return with(live, new PendingBuild(next, ViewStatus.Kind.REINDEX, false), previous);
    }

    /**
     * Starts a reindex if the live index has an older layout, unless something else is being built or indexing is paused. An
     * index that cannot answer every search, and that no such reindex will replace, is given up at once.
     */
    public ViewEntry renewingLayout() {
        ViewEntry entry = this;
        for (Generation each : active()) {
            if (each.hasMisreadingIndex() && !(each.equals(live) && (building == null || isRenewingLayout()))) {
                entry = entry.withIndexLost(each);
            }
        }
        boolean isOld = live != null && live.hasIndex() && live.indexLayout() < IndexLayout.VERSION;
        return isOld && building == null && !pace(Part.SEARCH).paused()
                ? entry.reindexing().released()
                : entry;
    }

    public ViewEntry rollingBack() {
        requireIdle();
        if (previous == null) {
            throw wrongState("has no previous generation; apply the earlier definition with a higher version instead");
        }

        Generation returning = withMap(previous);
        var build = new PendingBuild(returning, ViewStatus.Kind.ROLLBACK, true);
        return new ViewEntry(name, lastNumber, lastGrid + 1, highest, live, build, returning, pinned, controls);
    }

    public ViewEntry released() {
        PendingBuild build = requireBuild();
        return with(live, new PendingBuild(build.generation(), build.kind(), true), previous);
    }

    public ViewEntry cancelled() {
        requireBuild();
        return with(live, null, previous).withBuildResumed();
    }

    /** Makes a build live, unless it has been cancelled or replaced since it was found ready. */
    public ViewEntry switchedTo(PendingBuild ready) {
        return ready.equals(building)
                ? with(ready.generation(), null, isRenewingLayout() ? previous : live)
                        .withBuildResumed()
                : this;
    }

    public ViewEntry withIndexFor(Generation generation) {
        return replacing(generation, generation.withIndex());
    }

    public ViewEntry withIndexCreated(Generation generation, String identity) {
        return replacing(generation, generation.withIndexIdentity(identity));
    }

    /** Puts a new generation, with the same documents and grid, in the place of one whose index has vanished. */
    public ViewEntry withIndexLost(Generation lost) {
        if (isRenewingLayout() && lost.number() == requireLive().number()) {
            return with(live, null, previous).withIndexLost(lost);
        }
        return active().stream()
                .filter(each -> each.number() == lost.number())
                .findFirst()
                .map(each -> replacing(each, each.successor(lastNumber + 1, each.outline())))
                .orElse(this);
    }

    /** Gives a new map to the generations that use one which holds events that the log has lost. */
    public ViewEntry withGridLost(Generation lost) {
        if (active().stream().noneMatch(each -> each.grid().equals(lost.grid()))) {
            return this;
        }
        String grid = nextGrid(lost);
        return changing(each -> each.grid().equals(lost.grid()) ? each.withGrid(grid) : each)
                .counting(lastNumber, lastGrid + 1);
    }

    /** Replaces the generations whose documents are lost with new ones that fold again. A previous one is dropped. */
    public ViewEntry withDocumentsLost(Generation lost, Position head) {
        ViewEntry entry = this;
        for (Generation each : active()) {
            if (each.documents().equals(lost.documents())) {
                entry = entry.replacing(each, Generation.fresh(entry.lastNumber + 1, each.outline(), head));
            }
        }
        return previous != null && previous.documents().equals(lost.documents())
                ? entry.with(entry.live, entry.building, null)
                : entry;
    }

    /**
     * Takes the next step towards having no table that may hold erased data. A build that an operator holds, and a generation that
     * members still read, are waited for.
     */
    public ViewEntry purging(Predicate<Generation> isStale, Position head) {
        ViewEntry entry = previous != null && isStale.test(previous) ? with(live, building, null) : this;
        if (building != null && isStale.test(building.generation())) {
            Generation fresh =
                    Generation.fresh(lastNumber + 1, building.generation().outline(), head);
            return entry.with(
                    live, new PendingBuild(fresh, ViewStatus.Kind.REBUILD, building.released()), entry.previous);
        }
        return building == null && live != null && isStale.test(live)
                ? entry.rebuilding(head).released()
                : entry;
    }

    public ViewEntry withControls(OperatorSettings changed) {
        requireLive();
        return new ViewEntry(name, lastNumber, lastGrid, highest, live, building, previous, pinned, changed);
    }

    public ViewEntry dropped() {
        requireLive();
        return new ViewEntry(name, lastNumber, lastGrid, null, null, null, null, List.of(), OperatorSettings.NONE);
    }

    /** Makes the previous generation follow the log again. It is not read before it has reached the head. */
    ViewEntry withPreviousPinned(Position head) {
        Generation returning = withMap(requireNonNull(previous)).withFloor(head);
        return new ViewEntry(name, lastNumber, lastGrid + 1, highest, live, building, returning, pinned, controls)
                .plusPinned(returning);
    }

    ViewEntry plusPinned(Generation added) {
        return withPinned(Stream.concat(pinned.stream(), Stream.of(added)).toList());
    }

    /** Gives a definition that format 1 stored the shape of its documents. */
    public ViewEntry adoptingShapeOf(ViewOutline declared) {
        UnaryOperator<ViewOutline> adopt = known -> known.version() == declared.version() && known.shape() == null
                ? known.withShape(declared.shape())
                : known;
        return withHighest(highest == null ? null : adopt.apply(highest))
                .changing(each -> each.withOutline(adopt.apply(each.outline())));
    }

    ViewEntry withPinned(List<Generation> changed) {
        int last = changed.stream().mapToInt(Generation::number).reduce(lastNumber, Math::max);
        return new ViewEntry(name, last, lastGrid, highest, live, building, previous, changed, controls);
    }

    /** A map that is out of use has left the grid, and a member may still be deleting it, so it gets a new name. */
    private Generation withMap(Generation returning) {
        return active().stream().anyMatch(each -> each.grid().equals(returning.grid()))
                ? returning
                : returning.withGrid(nextGrid(returning));
    }

    /** A pause is meant for one build, and would otherwise stop the next one unseen. */
    private ViewEntry withBuildResumed() {
        return withControls(controls.withPause(Part.BUILD, false));
    }

    /** Raises the counters to at least these. */
    private ViewEntry counting(int number, int grids) {
        return new ViewEntry(
                name,
                Math.max(lastNumber, number),
                Math.max(lastGrid, grids),
                highest,
                live,
                building,
                previous,
                pinned,
                controls);
    }

    private ViewEntry withHighest(@Nullable ViewOutline outline) {
        return new ViewEntry(name, lastNumber, lastGrid, outline, live, building, previous, pinned, controls);
    }

    private String nextGrid(Generation generation) {
        return Generation.STORAGE_PREFIX + generation.index() + ".r" + (lastGrid + 1);
    }

    private ViewEntry replacing(Generation old, Generation replacement) {
        return active().contains(old) ? changing(each -> each.equals(old) ? replacement : each) : this;
    }

    private ViewEntry changing(UnaryOperator<Generation> change) {
        return with(
                        live == null ? null : change.apply(live),
                        building == null ? null : building.with(change.apply(building.generation())),
                        previous == null ? null : change.apply(previous))
                .withPinned(pinned.stream().map(change).toList());
    }

    private ViewEntry with(
            @Nullable Generation newLive, @Nullable PendingBuild build, @Nullable Generation newPrevious) {
        int last = Math.max(
                lastNumber,
                Math.max(
                        newLive == null ? 0 : newLive.number(),
                        build == null ? 0 : build.generation().number()));
        return new ViewEntry(name, last, lastGrid, highest, newLive, build, newPrevious, pinned, controls);
    }

    /** Nobody has asked for such a build, so it gives way to any other, and leaves the generation to roll back to as it is. */
    private boolean isRenewingLayout() {
        return live != null
                && building != null
                && building.kind() == ViewStatus.Kind.REINDEX
                && live.indexLayout() < building.generation().indexLayout()
                && live.outline().equals(building.generation().outline());
    }

    private Generation requireIdle() {
        if (building != null && !isRenewingLayout()) {
            throw wrongState(
                    "is building generation " + building.generation().number() + "; wait for it, or cancel it");
        }
        return requireLive();
    }

    private ViewEntry expecting(int number, Generation actual, String verb) {
        if (actual.number() != number) {
            throw wrongState(verb + " generation " + actual.number() + " (version "
                    + actual.outline().version() + "), not " + number
                    + ", so nothing was done; look at its status, and decide again");
        }
        return this;
    }

    private MillraceException wrongState(String fault) {
        return Code.WRONG_STATE.failure("view " + name + " " + fault);
    }
}

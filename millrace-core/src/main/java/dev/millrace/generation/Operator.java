package dev.millrace.generation;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.follower.Pace;
import dev.millrace.grid.GridEntry;
import dev.millrace.limit.Limits;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import dev.millrace.view.Outline;
import dev.millrace.view.Part;
import dev.millrace.view.Problem;
import dev.millrace.view.Projection;
import dev.millrace.view.Verification;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** Carries out what operators ask of one view. */
final class Operator implements ViewControl {
    private static final Duration REINDEX_POLL = Duration.ofMillis(100);
    private static final Duration REINDEX_PATIENCE = Duration.ofMinutes(10);

    private final Views views;
    private final Copies copies;
    private final ViewCatalog catalog;
    private final Definitions definitions;
    private final Switcher switcher;
    private final String view;

    Operator(Views views, Copies copies, ViewCatalog catalog, Definitions definitions, Switcher switcher, String view) {
        this.views = views;
        this.copies = copies;
        this.catalog = catalog;
        this.definitions = definitions;
        this.switcher = switcher;
        this.view = view;
    }

    @Override
    public ViewStatus status() {
        return views.status(view);
    }

    @Override
    public List<Problem> problems(int limit) {
        Limits.checkPageItems(limit);
        return views.reads()
                .read(
                        view,
                        ReaderType.JSON,
                        After.ANY,
                        Part.GRID,
                        (live, entry, asked, askStore) -> copies.watermark(live.generation())
                                .map(loaded -> new Problems(copies).list(entry.requireLive(), limit)));
    }

    @Override
    public List<Problem> buildProblems(int limit) {
        return new Problems(copies).list(catalog.read(view).requireBuild().generation(), Limits.checkPageItems(limit));
    }

    @Override
    public List<Event> history(String key, int limit) {
        Limits.checkPageItems(limit);
        GridEntry found = new LiveReader<>(views.reads(), view, ReaderType.JSON, After.ANY)
                .lookUp(key)
                .json()
                .entry();
        if (found == null) {
            return List.of();
        }
        Projection projection = projectionOf(catalog.cached(view).requireLive());
        return History.of(copies.log(), projection, found, (int)
                Math.min(limit, found.revision().value()));
    }

    @Override
    public ViewStatus pause(Part part) {
        return change(entry -> entry.withControls(entry.controls().withPause(part, true)));
    }

    @Override
    public ViewStatus resume(Part part) {
        return change(entry -> entry.withControls(entry.controls().withPause(part, false)));
    }

    @Override
    public ViewStatus throttle(Part part, double perSecond) {
        return change(entry -> entry.withControls(entry.controls().withThrottle(part, Pace.checkRate(perSecond))));
    }

    @Override
    public ViewStatus unthrottle(Part part) {
        return change(entry -> entry.withControls(entry.controls().withThrottle(part, null)));
    }

    @Override
    public ViewStatus rebuild() {
        Position head = copies.log().head();
        return change(entry -> buildable(entry.rebuilding(head)));
    }

    @Override
    public ViewStatus reindex() {
        return change(entry -> buildable(entry.reindexing()));
    }

    @Override
    public ViewStatus rollback() {
        return change(entry -> buildable(entry.rollingBack()));
    }

    @Override
    public ViewStatus switchOver() {
        Build build = catalog.update(view, ViewEntry::released).requireBuild();
        boolean isReady = switcher.verdictOn(build).sighting().caughtUp();
        return views.statusOf(isReady ? switcher.switchTo(view, build) : catalog.cached(view));
    }

    @Override
    public ViewStatus cancel() {
        return change(ViewEntry::cancelled);
    }

    @Override
    public Verification verify() {
        return verifier(false).run();
    }

    @Override
    public Verification repair() {
        Verifier verifier = verifier(true);
        Verification result = verifier.run();
        boolean repaired = (!verifier.needsReindex() || reindexAndWait()) && result.repaired();
        return new Verification(result.checked(), result.found(), result.differences(), repaired);
    }

    @Override
    public void drop() {
        catalog.update(view, ViewEntry::dropped);
    }

    private ViewStatus change(UnaryOperator<ViewEntry> change) {
        return views.statusOf(catalog.update(view, change));
    }

    private ViewEntry buildable(ViewEntry entry) {
        Outline outline = entry.requireBuild().generation().outline();
        if (!definitions.isHeldSomewhere(outline)) {
            throw undefined("no member has", outline);
        }
        return entry;
    }

    private Projection projectionOf(Generation generation) {
        return definitions
                .find(generation.outline())
                .orElseThrow(() -> undefined("this member lacks", generation.outline()))
                .projection();
    }

    private Verifier verifier(boolean repairs) {
        Generation live = catalog.read(view).requireLive();
        return new Verifier(copies, live, projectionOf(live), repairs, () -> {
            // After a reindex the old index no longer follows, but is still right as far as its checkpoints go.
            ViewEntry now = catalog.read(view);
            if (!now.requireLive().grid().equals(live.grid())
                    || now.kept().stream().noneMatch(kept -> kept.number() == live.number())) {
                throw new MillraceException(
                        Code.WRONG_STATE, "view " + view + " switched while it was verified; verify again");
            }
        });
    }

    /** Returns whether a new index went live. */
    private boolean reindexAndWait() {
        ViewEntry started = catalog.update(
                view, entry -> entry.building() == null ? entry.reindexing().released() : entry);
        Build build = started.requireBuild();
        long deadline = System.nanoTime() + REINDEX_PATIENCE.toNanos();
        for (ViewEntry now = started;
                build.released() && System.nanoTime() < deadline;
                now = views.reads().entry(view)) {
            if (now.building() == null || now.pace(Part.BUILD).paused()) {
                return now.requireLive().number() >= build.generation().number();
            }
            copies.progress().awaitChange(copies.progress().count(), REINDEX_POLL);
        }
        return false;
    }

    private static MillraceException undefined(String who, Outline outline) {
        return new MillraceException(
                Code.WRONG_STATE,
                who + " the fold of version " + outline.version() + " of view " + outline.name()
                        + "; register that version beside the others");
    }
}

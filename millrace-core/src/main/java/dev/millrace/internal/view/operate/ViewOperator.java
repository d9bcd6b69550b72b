package dev.millrace.internal.view.operate;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.source.ViewSources;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.PendingBuild;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.internal.view.read.DocumentHistory;
import dev.millrace.internal.view.read.ProblemFinder;
import dev.millrace.internal.view.read.ReadRouter;
import dev.millrace.internal.view.read.ReaderType;
import dev.millrace.internal.view.read.RoutedReader;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.internal.view.verify.Verifier;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.After;
import dev.millrace.view.History;
import dev.millrace.view.Part;
import dev.millrace.view.Problems;
import dev.millrace.view.Verification;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries out what operators ask of one view. */
public record ViewOperator(
        Function<ViewEntry, ViewStatus> statuses,
        Function<String, ViewStatus> freshStatus,
        ReadRouter reads,
        ViewStorage storage,
        LogReader log,
        Signal progress,
        ViewCatalog catalog,
        LocalDefinitions definitions,
        Switcher switcher,
        ViewSources sources,
        String view)
        implements ViewControl {
    private static final Backoff REINDEX_POLL = Backoff.ofMillis(100, 100);
    private static final Duration REINDEX_PATIENCE = Duration.ofMinutes(10);

    @Override
    public ViewStatus status() {
        return freshStatus.apply(view);
    }

    @Override
    public Problems problems(@Nullable String cursor, int limit) {
        Limits.checkPageItems(limit);
        return reads.read(view, ReaderType.JSON, After.ANY, Part.GRID, (live, entry, asked, askStore) -> {
            GenerationStorage copies = storage.of(live.generation());
            boolean wasInGrid = copies.gridCensus().isPresent();
            Problems found = new ProblemFinder(storage, log).page(entry.requireLive(), cursor, limit);
            // A partition that was lost meanwhile took its problems with it.
            return wasInGrid && copies.gridCensus().isEmpty() ? Optional.empty() : Optional.of(found);
        });
    }

    @Override
    public Problems buildProblems(@Nullable String cursor, int limit) {
        return new ProblemFinder(storage, log)
                .page(catalog.read(view).requireBuild().generation(), cursor, Limits.checkPageItems(limit));
    }

    @Override
    public List<Event> history(String key, int limit) {
        Limits.checkPageItems(limit);
        return historyOf(key).map(history -> history.newest(limit)).orElse(List.of());
    }

    @Override
    public History history(String key, @Nullable String cursor, int limit) {
        Limits.checkPageItems(limit);
        return historyOf(key).map(history -> history.page(cursor, limit)).orElseGet(() -> new History(List.of(), null));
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
        return rebuild(UnaryOperator.identity());
    }

    @Override
    public ViewStatus rebuild(int generation) {
        return rebuild(entry -> entry.expectingLive(generation));
    }

    @Override
    public ViewStatus reindex() {
        return change(entry -> buildable(entry.reindexing()));
    }

    @Override
    public ViewStatus reindex(int generation) {
        return change(entry -> buildable(entry.expectingLive(generation).reindexing()));
    }

    @Override
    public ViewStatus rollback() {
        return change(entry -> buildable(entry.rollingBack()));
    }

    @Override
    public ViewStatus rollback(int generation) {
        return change(entry -> buildable(entry.rollingBack().expectingBuild(generation, "would roll back to")));
    }

    @Override
    public ViewStatus switchOver() {
        return switchOver(UnaryOperator.identity());
    }

    @Override
    public ViewStatus switchOver(int generation) {
        return switchOver(entry -> entry.expectingBuild(generation, "is building"));
    }

    @Override
    public ViewStatus cancel() {
        return change(ViewEntry::cancelled);
    }

    @Override
    public ViewStatus cancel(int generation) {
        return change(entry -> entry.expectingBuild(generation, "is building").cancelled());
    }

    @Override
    public Verification verify() {
        return withSource(false, () -> verifier(false).run());
    }

    @Override
    public Verification repair() {
        return withSource(true, this::repairCopies);
    }

    /** The source comes first, since the copies follow the log. */
    private Verification withSource(boolean repairs, Supplier<Verification> ofCopies) {
        Optional<Verification> ofLog =
                sources.verify(catalog.read(view).requireLive().outline().filter(), repairs);
        Verification copies = ofCopies.get();
        return ofLog.map(first -> Verifier.both(first, copies)).orElse(copies);
    }

    private Verification repairCopies() {
        Verifier verifier = verifier(true);
        Verification result = verifier.run();
        boolean repaired = (!verifier.needsReindex() || reindexAndWait()) && result.repaired();
        return new Verification(result.checked(), result.unchecked(), result.found(), result.differences(), repaired);
    }

    @Override
    public void drop() {
        catalog.update(view, ViewEntry::dropped);
    }

    private Optional<DocumentHistory> historyOf(String key) {
        return Optional.ofNullable(new RoutedReader<>(reads, view, ReaderType.JSON, After.ANY)
                        .lookUp(key)
                        .json()
                        .entry())
                .map(found -> {
                    Generation live = catalog.cached(view).requireLive();
                    return new DocumentHistory(
                            new TableFold(
                                    projectionOf(live),
                                    live.outline(),
                                    Position.END,
                                    storage.stores().log()),
                            live.number(),
                            found);
                });
    }

    private ViewStatus rebuild(UnaryOperator<ViewEntry> check) {
        Position head = log.head();
        return change(entry -> buildable(check.apply(entry).rebuilding(head)));
    }

    private ViewStatus switchOver(UnaryOperator<ViewEntry> check) {
        PendingBuild build =
                catalog.update(view, entry -> check.apply(entry).released()).requireBuild();
        boolean isReady = switcher.stateOf(build).sighting().caughtUp();
        return statuses.apply(isReady ? switcher.switchTo(view, build) : catalog.cached(view));
    }

    private ViewStatus change(UnaryOperator<ViewEntry> change) {
        return statuses.apply(catalog.update(view, change));
    }

    private ViewEntry buildable(ViewEntry entry) {
        ViewOutline outline = entry.requireBuild().generation().outline();
        if (!definitions.isHeldSomewhere(outline)) {
            throw undefined("no member has", outline);
        }
        if (entry.requireBuild().kind() != ViewStatus.Kind.REINDEX) {
            definitions
                    .find(outline)
                    .ifPresent(held ->
                            new HistoryCheck(storage.stores().log(), List::of).check(outline, held.projection()));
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
        return new Verifier(storage.of(live), progress, projectionOf(live), repairs, () -> {
            // After a reindex the old index no longer follows, but is still right as far as its checkpoints go.
            ViewEntry now = catalog.read(view);
            if (!now.requireLive().grid().equals(live.grid())
                    || now.kept().stream().noneMatch(kept -> kept.number() == live.number())) {
                throw Code.WRONG_STATE.failure("view " + view + " switched while it was verified; verify again");
            }
        });
    }

    /** Returns whether a new index went live. */
    private boolean reindexAndWait() {
        ViewEntry started = catalog.update(
                view, entry -> entry.building() == null ? entry.reindexing().released() : entry);
        PendingBuild build = started.requireBuild();
        var wait = new Wait(progress, REINDEX_PATIENCE, REINDEX_POLL);
        for (ViewEntry now = started; build.released() && !wait.isOver(); now = reads.entry(view)) {
            if (now.building() == null || now.pace(Part.BUILD).paused()) {
                return now.requireLive().number() >= build.generation().number();
            }
            wait.pause();
        }
        return false;
    }

    private static MillraceException undefined(String who, ViewOutline outline) {
        return Code.WRONG_STATE.failure(who + " the fold of version " + outline.version() + " of view " + outline.name()
                + "; declare that version beside the others or, if its aliases or upcasters were different, deploy the"
                + " release that had it");
    }
}

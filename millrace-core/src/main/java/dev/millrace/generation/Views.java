package dev.millrace.generation;

import dev.millrace.backend.Deployment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.failure.MillraceException;
import dev.millrace.grid.GridMap;
import dev.millrace.index.SearchStore;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Rows;
import dev.millrace.query.Schema;
import dev.millrace.query.Statement;
import dev.millrace.task.Scheduler;
import dev.millrace.view.After;
import dev.millrace.view.Outline;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewSource;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the views of one site on one member. Applications reach it through {@code Millrace}. */
public final class Views implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Views.class);

    private final Copies copies;
    private final InstantSource clock;
    private final ViewCatalog catalog;
    private final Definitions definitions;
    private final Group everyone;
    private final Crew crew;
    private final Switcher switcher;
    private final Reads reads;
    private final IndexLease lease;
    private final ViewMeters meters;
    private final Scheduler.Running watching;
    private final Scheduler.Running keepingIndexes;
    private final List<Scheduler.Running> tasks;

    /** The views that have not been readable since this member started. */
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();

    /**
     * Starts the work on the views that the catalog has.
     *
     * @param compiler null if this member folds only the views that it is given
     * @throws MillraceException {@code log_mismatch} if they were built from another log
     */
    public Views(
            Stores stores,
            Groups groups,
            ViewSource.@Nullable Compiler compiler,
            Scheduler scheduler,
            Deployment deployment) {
        this.copies = new Copies(stores);
        this.clock = deployment.clock();
        this.catalog = new ViewCatalog(stores.documents().catalog());
        for (ViewEntry entry : catalog.read()) {
            if (entry.live() != null) {
                copies.documentCheckpoints(entry.requireLive()).readChecked();
                awaited.add(entry.name());
            }
        }
        this.definitions = new Definitions(groups, compiler);
        this.everyone = groups.join("millrace.views");
        var checks = new CopyChecks(copies, catalog, scheduler.clock());
        this.crew = new Crew(copies, checks, catalog, definitions, everyone, scheduler);
        this.switcher = new Switcher(copies, catalog, definitions, scheduler.clock());
        this.reads = new Reads(copies, checks, catalog, this::storeIsUp, this::failure);
        this.meters = new ViewMeters(deployment.meters(), this::status);
        this.lease = new IndexLease(stores, definitions, scheduler.clock());
        this.keepingIndexes = scheduler.start("Keeping the search indexes", new IndexKeeper(copies, catalog, lease));
        this.watching = scheduler.start("Watching the catalog", this::watch);
        var pins = new PinKeeper(copies, catalog, definitions, scheduler.clock());
        this.tasks = List.of(
                watching,
                keepingIndexes,
                scheduler.start("Watching the builds", switcher),
                scheduler.start("Keeping generations for their readers", pins),
                scheduler.start("Sweeping old generations", new Sweeper(copies, catalog)));
        catalog.onChange(() -> {
            tasks.forEach(Scheduler.Running::wake);
            copies.progress().raise();
        });
    }

    /** Returns the failure of a call that names a view that does not exist. */
    public static MillraceException notFound(String view) {
        return ViewEntry.notFound(view);
    }

    /** Registers the definitions that a member starts with, and applies the highest version of each view. */
    public void declare(List<View<?>> views) {
        views.forEach(this::check);
        views.forEach(this::adoptShape);
        views.forEach(definitions::add);
        Map<String, Outline> highest = new TreeMap<>();
        views.forEach(view -> highest.merge(
                ViewCatalog.keyOf(view.name()),
                view.outline(),
                (one, other) -> one.version() > other.version() ? one : other));
        awaited.addAll(highest.keySet());
        highest.values().forEach(this::record);
        tasks.forEach(Scheduler.Running::wake);
    }

    /** Applies a definition: a version above all earlier ones starts a build, and any other changes nothing. */
    public ViewStatus apply(View<?> view) {
        check(view);
        adoptShape(view);
        ViewEntry entry = record(view.outline());
        definitions.add(view);
        tasks.forEach(Scheduler.Running::wake);
        return statusOf(entry);
    }

    public <T> ViewReader<T> reader(View<T> view) {
        return new LiveReader<>(reads, ViewCatalog.keyOf(view.name()), ReaderType.of(view), After.ANY);
    }

    public ViewReader<Json> reader(String view) {
        return new LiveReader<>(reads, ViewCatalog.keyOf(view), ReaderType.JSON, After.ANY);
    }

    public ViewControl control(String view) {
        return new Operator(
                this,
                copies,
                catalog,
                definitions,
                switcher,
                reads.entry(ViewCatalog.keyOf(view)).name());
    }

    /** Returns the definition of each view's live generation, in order of name. */
    public List<Outline> outlines() {
        return existing(readIfUp()).map(entry -> entry.requireLive().outline()).toList();
    }

    public List<ViewStatus> statuses() {
        return existing(readIfUp()).map(this::statusOf).toList();
    }

    /** Runs or explains an SQL statement over the view that it names. */
    public Rows sql(Statement statement, After after) {
        String view = ViewCatalog.keyOf(statement.source());
        if (statement.isExplain()) {
            Generation live = reads.entry(view).requireLive();
            Schema schema = live.outline().schema();
            return statement.explain(
                    schema, copies.grid(live).indexesFor(statement.plan(schema).where()));
        }
        GridMap.Answer<Rows> answer = new LiveReader<>(reads, view, ReaderType.JSON, after)
                .run(statement::plan)
                .json();
        return answer.result().withProblems(answer.census().problems());
    }

    /**
     * Returns why this member should get no traffic. A view counts only until it is first readable: one that is added
     * or loses a member later would otherwise make every member unready at once.
     */
    public List<String> reasonsNotReady() {
        Optional<String> failure = watching.failure();
        if (failure.isPresent()) {
            return List.of(failure.get());
        }
        awaited.removeIf(view -> isReadable(catalog.cached(view)));
        return awaited.stream()
                .sorted()
                .map(view -> "view " + view + " is loading or being built"
                        + crew.failure(view).map(why -> ": " + why).orElse(""))
                .toList();
    }

    @Override
    public void close() {
        reads.close();
        tasks.forEach(Scheduler.Running::stop);
        tasks.forEach(Scheduler.Running::close);
        crew.close();
        meters.close();
        definitions.close();
        everyone.close();
        if (storeIsUp()) {
            lease.release();
        }
    }

    Reads reads() {
        return reads;
    }

    ViewStatus status(String view) {
        readIfUp();
        return statusOf(reads.entry(view));
    }

    ViewStatus statusOf(ViewEntry entry) {
        boolean stalled = !definitions.isHeldSomewhere(entry.requireLive().outline());
        return new StatusReport(
                        copies,
                        entry,
                        clock,
                        keepingIndexes.failure().isEmpty(),
                        failure(entry.name()).orElse(null))
                .make(switcher, stalled, storeIsUp());
    }

    private Duration watch() {
        Duration rest = crew.step();
        List<ViewEntry> entries = existing(catalog.cached()).toList();
        meters.cover(entries.stream().map(ViewEntry::name).collect(Collectors.toSet()));
        Independently.forEach(
                entries, entry -> reads.serving(entry, entry.requireLive()).settle());
        return rest;
    }

    private void check(View<?> view) {
        Outline outline = view.outline();
        view.projection();
        ViewEntry entry = catalog.read(ViewCatalog.keyOf(view.name()));
        entry.checkAgreesWith(outline);
        if (outline.search() != null) {
            SearchStore store = copies.stores().search().get();
            if (!entry.hasSeen(outline)) {
                NewIndexes.checkSettings(store, outline);
            }
        }
    }

    private void adoptShape(View<?> view) {
        catalog.update(ViewCatalog.keyOf(view.name()), entry -> entry.adoptingShapeOf(view.outline()));
    }

    private ViewEntry record(Outline outline) {
        Position head = copies.log().head();
        String view = ViewCatalog.keyOf(outline.name());
        int taken = outline.search() == null || catalog.cached(view).hasSeen(outline)
                ? 0
                : NewIndexes.lastNumber(copies.stores().search().get(), view);
        ViewEntry entry = catalog.update(view, old -> old.skippingTo(taken).applying(outline, head));
        if (entry.active().stream().noneMatch(generation -> generation.outline().version() == outline.version())) {
            LOG.warn(
                    "Version {} of view {} is older, cancelled or rolled back, and changes nothing; version {} is live",
                    outline.version(),
                    outline.name(),
                    entry.requireLive().outline().version());
        }
        return entry;
    }

    /** Returns whether the newest version that this member has can be read, which is the one that it is taken to use. */
    private boolean isReadable(ViewEntry entry) {
        ReaderType<?> type = definitions
                .newest(entry.name())
                .<ReaderType<?>>map(ReaderType::of)
                .orElse(ReaderType.JSON);
        return entry.live() == null || type.choose(entry).stream().anyMatch(each -> isReadable(entry, each));
    }

    private boolean isReadable(ViewEntry entry, Generation generation) {
        boolean willCatchUp = !generation.equals(entry.live())
                || (!entry.pace(Part.GRID).paused() && definitions.isHeldSomewhere(generation.outline()));
        try {
            return copies.watermark(generation)
                    .filter(reached -> !willCatchUp || !generation.floor().isAfter(reached))
                    .isPresent();
        } catch (MillraceException gridIsMoving) {
            return false;
        }
    }

    private boolean storeIsUp() {
        return watching.failure().isEmpty();
    }

    private Optional<String> failure(String view) {
        boolean searches = catalog.cached(view).active().stream().anyMatch(Generation::searchable);
        return watching.failure()
                .or(() -> crew.failure(view))
                .or(() -> keepingIndexes.failure().filter(any -> searches));
    }

    /** Statuses are wanted most while the catalog's store is down, so then what this member knows has to do. */
    private List<ViewEntry> readIfUp() {
        return storeIsUp() ? catalog.read() : catalog.cached();
    }

    private static Stream<ViewEntry> existing(List<ViewEntry> entries) {
        return entries.stream().filter(entry -> entry.live() != null);
    }
}

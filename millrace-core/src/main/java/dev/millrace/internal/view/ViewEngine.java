package dev.millrace.internal.view;

import dev.millrace.backend.Deployment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.grid.GridTenant;
import dev.millrace.internal.plan.JoinSource;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.removal.DataHolder;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.internal.source.ViewSources;
import dev.millrace.internal.task.Independently;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.internal.view.live.LiveQueries;
import dev.millrace.internal.view.live.LiveReader;
import dev.millrace.internal.view.live.LiveSettings;
import dev.millrace.internal.view.operate.GenerationTenant;
import dev.millrace.internal.view.operate.HistoryCheck;
import dev.millrace.internal.view.operate.IndexKeeper;
import dev.millrace.internal.view.operate.IndexLease;
import dev.millrace.internal.view.operate.PinKeeper;
import dev.millrace.internal.view.operate.Readiness;
import dev.millrace.internal.view.operate.StatusReport;
import dev.millrace.internal.view.operate.Sweeper;
import dev.millrace.internal.view.operate.Switcher;
import dev.millrace.internal.view.operate.ViewDeployer;
import dev.millrace.internal.view.operate.ViewMeters;
import dev.millrace.internal.view.operate.ViewOperator;
import dev.millrace.internal.view.operate.ViewPurge;
import dev.millrace.internal.view.read.DescribedReading;
import dev.millrace.internal.view.read.JoinedView;
import dev.millrace.internal.view.read.ReadRouter;
import dev.millrace.internal.view.read.ReadServices;
import dev.millrace.internal.view.read.ReaderType;
import dev.millrace.internal.view.read.RoutedReader;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.internal.view.storage.ViewStores;
import dev.millrace.internal.view.write.FollowerSupervisor;
import dev.millrace.json.Json;
import dev.millrace.query.Cache;
import dev.millrace.query.Rows;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.After;
import dev.millrace.view.DocumentType;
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
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the views of one site on one member. Applications reach it through {@code Millrace}. */
public final class ViewEngine implements AutoCloseable {
    private final ViewDeployer deployer;
    private final ViewSources sources;
    private final LogReader log;
    private final ViewStorage storage;
    private final EventMapping events;

    /** Is raised whenever this member moves a copy on, or learns of a change to the catalog. */
    private final Signal progress = new Signal();

    private final InstantSource clock;
    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final Group everyone;
    private final FollowerSupervisor followers;
    private final Switcher switcher;
    private final ViewPurge purge;
    private final ReadRouter reads;
    private final LiveQueries liveQueries;
    private final IndexLease lease;
    private final ViewMeters meters;
    private final Scheduler.Running watching;
    private final Scheduler.Running keepingIndexes;
    private final List<Scheduler.Running> tasks;

    private final Readiness readiness;

    /**
     * Starts the work on the views that the catalog has.
     *
     * @param compiler null if this member folds only the views that it is given
     * @throws MillraceException {@code log_mismatch} if they were built from another log
     */
    public ViewEngine(
            ViewStores stores,
            Groups groups,
            EventMapping events,
            ViewSource.@Nullable Compiler compiler,
            TableScans scans,
            Supplier<List<RetentionRule>> retention,
            ViewSources sources,
            LiveSettings liveSettings,
            Scheduler scheduler,
            Deployment deployment) {
        this.sources = sources;
        this.log = stores.log();
        this.storage = new ViewStorage(stores);
        this.events = events;
        this.clock = deployment.clock();
        this.catalog = new ViewCatalog(stores.documents().catalog());
        for (ViewEntry entry : catalog.read()) {
            if (entry.live() != null) {
                storage.of(entry.requireLive()).documents().checkpoints().readChecked();
            }
        }
        this.definitions = new LocalDefinitions(groups, compiler);
        this.deployer =
                new ViewDeployer(log, stores.search(), catalog, definitions, new HistoryCheck(stores.log(), retention));
        this.everyone = groups.join("millrace.views");
        var checks = new CopyChecks(log, catalog, scheduler.clock());
        this.followers = new FollowerSupervisor(storage, progress, checks, catalog, definitions, everyone, scheduler);
        this.switcher = new Switcher(storage, log, catalog, definitions, scheduler.clock());
        this.purge = new ViewPurge(storage, catalog, definitions, switcher, followers, this::failure);
        this.reads = new ReadRouter(
                new ReadServices(
                        storage, checks, progress, scans, scheduler, this::storeIsUp, this::searchIsUp, sources),
                catalog,
                definitions,
                view -> failure(view).map(TaskFailure::message));
        this.readiness = new Readiness(storage, catalog, definitions, reads);
        existing(catalog.cached()).forEach(entry -> readiness.await(entry.name()));
        stores.space()
                .register(() -> tenants()
                        .filter(tenant -> tenant.generation().outline().cache() != Cache.NONE)
                        .map(GridTenant.class::cast)
                        .toList());
        // A new member knows nothing of the events that the others have skipped without saving their places.
        everyone.onChange(assignment -> catalog.cached().forEach(entry -> followers.review(entry.name())));
        this.meters = new ViewMeters(deployment.meters(), this::status);
        this.lease = new IndexLease(stores, definitions, scheduler.clock());
        this.keepingIndexes = scheduler.start(
                "Keeping the search indexes", new IndexKeeper(storage, stores.search(), catalog, lease));
        this.watching = scheduler.start("Watching the catalog", this::watch);
        var pins = new PinKeeper(stores, catalog, definitions, scheduler.clock());
        this.tasks = List.of(
                watching,
                keepingIndexes,
                scheduler.start("Watching the builds", switcher),
                scheduler.start("Keeping generations for their readers", pins),
                scheduler.start("Sweeping old generations", new Sweeper(storage, catalog)));
        this.liveQueries =
                new LiveQueries(stores.tail(), watching::failure, liveSettings, scheduler, deployment.meters());
        catalog.onChange(() -> {
            liveQueries.catalogChanged();
            tasks.forEach(Scheduler.Running::wake);
            progress.raise();
        });
    }

    /** Returns the failure of a call that names a view that does not exist. */
    public static MillraceException notFound(String view) {
        return ViewEntry.notFound(view);
    }

    public void declare(List<View<?>> views) {
        deployer.declare(views.stream()
                .<BoundView<?>>map(view -> BoundView.of(view, events))
                .toList());
        views.forEach(view -> readiness.await(ViewCatalog.keyOf(view.name())));
        tasks.forEach(Scheduler.Running::wake);
    }

    public ViewStatus apply(View<?> view) {
        ViewEntry entry = deployer.apply(BoundView.of(view, events));
        tasks.forEach(Scheduler.Running::wake);
        return statusOf(entry);
    }

    public <T> ViewReader<T> reader(View<T> view) {
        return reader(view.name(), ReaderType.of(BoundView.of(view, events), definitions));
    }

    public ViewReader<Json> reader(String view) {
        return reader(view, ReaderType.JSON);
    }

    private <T> ViewReader<T> reader(String view, ReaderType<T> type) {
        return new LiveReader<>(new RoutedReader<>(reads, ViewCatalog.keyOf(view), type, After.ANY), liveQueries);
    }

    public <T> ViewReader<T> reader(String view, DocumentType type, Function<Json, T> decoder) {
        return reader(view, new DescribedReading<>(type, decoder, definitions, true));
    }

    public ViewControl control(String view) {
        return new ViewOperator(
                this::statusOf,
                this::status,
                reads,
                storage,
                log,
                progress,
                catalog,
                definitions,
                switcher,
                sources,
                reads.entry(ViewCatalog.keyOf(view)).name());
    }

    public Optional<ViewSource> source(String view) {
        return existing(readIfUp())
                .map(entry -> entry.requireLive().outline())
                .filter(live -> live.name().equals(view))
                .findFirst()
                .map(ViewOutline::source);
    }

    /** Returns the name of the source of each view that has one, from what this member knows. */
    public Map<String, String> sourceNames() {
        Map<String, String> names = new TreeMap<>();
        existing(catalog.cached())
                .map(entry -> entry.requireLive().outline())
                .forEach(live -> sources.nameOf(live.filter()).ifPresent(source -> names.put(live.name(), source)));
        return names;
    }

    public DataHolder dataHolder() {
        return purge;
    }

    public List<ViewStatus> statuses() {
        return existing(readIfUp()).map(this::statusOf).toList();
    }

    /** Runs or explains an SQL statement over the view that it names. */
    public Rows sql(Statement statement, After after) {
        String view = ViewCatalog.keyOf(statement.source());
        if (statement.isExplain()) {
            return new RoutedReader<>(reads, view, ReaderType.JSON, after).explain(statement);
        }
        GridMap.Answer<Rows> answer = new RoutedReader<>(reads, view, ReaderType.JSON, after)
                .run(generation -> statement.plan(
                        generation.outline().schema(),
                        generation.indexDefinition().options()))
                .json();
        return answer.result().withProblems(answer.problems());
    }

    public JoinSource joinSource(String view, After after) {
        return new JoinedView(reads, ViewCatalog.keyOf(view), after);
    }

    /** Returns why this member should get no traffic. */
    public List<String> reasonsNotReady() {
        Optional<TaskFailure> failure = watching.failure();
        if (failure.isPresent()) {
            return List.of(failure.get().message());
        }
        return readiness.awaited().stream()
                .map(view -> "view " + view + " is loading or being built"
                        + followers
                                .failure(view)
                                .map(why -> ": " + why.message())
                                .orElse(""))
                .toList();
    }

    @Override
    public void close() {
        liveQueries.close();
        reads.close();
        tasks.forEach(Scheduler.Running::stop);
        tasks.forEach(Scheduler.Running::close);
        followers.close();
        meters.close();
        definitions.close();
        everyone.close();
        if (storeIsUp()) {
            lease.release();
        }
    }

    private ViewStatus status(String view) {
        readIfUp();
        return statusOf(reads.entry(view));
    }

    private ViewStatus statusOf(ViewEntry entry) {
        Generation live = entry.requireLive();
        boolean stalled = !definitions.isHeldSomewhere(live.outline());
        Optional<TaskFailure> shortage = storage.stores()
                .space()
                .shortage(new GenerationTenant(entry, live, storage, catalog, followers))
                .map(why -> new TaskFailure(why, null));
        return new StatusReport(
                        storage,
                        reads.serving(entry, live).watch(),
                        entry,
                        clock,
                        searchIsUp(),
                        failure(entry.name()).or(() -> shortage).orElse(null))
                .make(switcher, stalled, storeIsUp());
    }

    private Duration watch() {
        Duration rest = followers.step();
        List<ViewEntry> entries = existing(catalog.cached()).toList();
        meters.cover(entries.stream().map(ViewEntry::name).collect(Collectors.toSet()));
        Independently.forEach(
                entries, entry -> reads.serving(entry, entry.requireLive()).settle());
        Independently.forEach(
                tenants()
                        .filter(tenant -> tenant.generation().outline().cache() == Cache.NONE)
                        .toList(),
                GridTenant::lacksRoom);
        readiness.refresh();
        return rest;
    }

    private Stream<GenerationTenant> tenants() {
        return catalog.cached().stream()
                .flatMap(entry -> entry.active().stream()
                        .map(each -> new GenerationTenant(entry, each, storage, catalog, followers)));
    }

    private boolean searchIsUp() {
        return keepingIndexes.failure().isEmpty();
    }

    private boolean storeIsUp() {
        return watching.failure().isEmpty();
    }

    private Optional<TaskFailure> failure(String view) {
        boolean searches = catalog.cached(view).active().stream().anyMatch(Generation::hasIndex);
        return watching.failure()
                .or(storage.stores().tail()::failure)
                .or(() -> followers.failure(view))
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

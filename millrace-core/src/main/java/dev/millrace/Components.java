package dev.millrace;

import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.internal.backend.DataDirectory;
import dev.millrace.internal.collection.CollectionEngine;
import dev.millrace.internal.collection.CollectionServices;
import dev.millrace.internal.command.CommandLog;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.consumer.BoundConsumer;
import dev.millrace.internal.consumer.Consumers;
import dev.millrace.internal.consumer.SavedConsumer;
import dev.millrace.internal.definition.RowFold;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.grid.GridMeters;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.LogSnapshots;
import dev.millrace.internal.removal.LogErasures;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.internal.source.SourceLog;
import dev.millrace.internal.source.Sources;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.ViewEngine;
import dev.millrace.internal.view.catalog.StoredViews;
import dev.millrace.internal.view.live.LiveSettings;
import dev.millrace.internal.view.storage.ViewStores;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.task.Registration;
import dev.millrace.view.View;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stores and engines of one instance. Each is opened when it is first needed, so that an application that uses only
 * the log, or only collections, needs nothing else on its class path and pays for nothing else.
 */
final class Components implements AutoCloseable {
    private static final Duration LOG_WATCH_INTERVAL = Duration.ofSeconds(1);

    private final Settings settings;
    private final UserTypes types;
    private final Deployment deployment;
    private final Scheduler scheduler = Scheduler.threads();

    /** The engines close before the stores, whichever were opened first. */
    private final Resources engines = new Resources();

    private final Resources stores = new Resources();
    private final Lazy<NameRegistry> names = new Lazy<>(this::openNames);
    private final Lazy<DataDirectory> data;
    private final Lazy<OpenLog> log = new Lazy<>(this::openLog);
    private final Lazy<DocumentStore> documents;
    private final Lazy<SearchStore> search;
    private final Lazy<Cluster> cluster = new Lazy<>(this::joinCluster);
    private final Lazy<LogTail> tail =
            new Lazy<>(() -> LogTail.start(log.get().api.reader(), scheduler, engines::keep));
    private final Lazy<GridSpace> space = new Lazy<>(this::keepGridSpace);
    private final TableScans scans = new TableScans(scheduler.errands());
    private final Lazy<ViewEngine> views = new Lazy<>(this::startViews);
    private final Lazy<CollectionEngine> collections = new Lazy<>(this::startCollectionEngine);

    private final Lazy<Consumers> consumers = new Lazy<>(this::openConsumers);

    private volatile @Nullable String searchPlace;

    private record OpenLog(
            EventLog api, Decider decider, Removals removals, Sources sources, Scheduler.Running watch) {}

    Components(Settings settings) {
        this.settings = settings;
        this.types = UserTypes.of(settings);
        this.deployment = new Deployment(settings.name, settings.site, settings.data, settings.clock, settings.meters);
        this.data = new Lazy<>(() -> stores.keep(DataDirectory.take(settings.data)));
        this.documents = new Lazy<>(() -> stores.keep(open(StoreKind.DOCUMENTS, settings.documents)));
        this.search = new Lazy<>(this::openSearch);
    }

    /** Opens all that is configured or has been stored, so that a fault in it shows now. */
    void start() {
        settings.views.forEach(this::checkNotAConfiguredCollection);

        boolean hasLog = settings.log != null || hasStored(StoreKind.LOG);
        boolean hasDocuments = settings.documents != null || hasStored(StoreKind.DOCUMENTS);
        if (hasLog || !settings.views.isEmpty()) {
            log.get();
        }
        if (hasDocuments || !settings.views.isEmpty()) {
            documents.get();
        } else if (settings.log == null && canEmbed(StoreKind.LOG)) {
            data.get();
        }
        if (settings.search != null
                || hasStored(StoreKind.SEARCH)
                || settings.views.stream()
                        .anyMatch(view -> ViewDefinition.of(view).search() != null)) {
            search.get();
        }
        if (!settings.cluster.isAlone()) {
            cluster.get();
        }
        if (!settings.sources.isEmpty()) {
            sources().declare(settings.sources);
        }
        settings.views.forEach(this::checkView);
        startCollections();
        if (!settings.views.isEmpty()
                || (hasDocuments
                        && (hasLog
                                || (canEmbed(StoreKind.LOG)
                                        && StoredViews.any(documents.get().catalog()))))) {
            views().declare(settings.views);
        }
        sourcesIfAny().ifPresent(Sources::start);
    }

    QueryRunner queries() {
        return new QueryRunner(settings.queryTimeout, types.events().json(), engines::isClosed);
    }

    UserTypes types() {
        return types;
    }

    EventLog log() {
        return log.get().api;
    }

    LogErasures erasures() {
        return log.get().removals.erasures();
    }

    Decider decider() {
        return log.get().decider;
    }

    Cluster cluster() {
        return cluster.get();
    }

    ViewEngine views() {
        ViewEngine engine = views.get();
        answerForSite();
        return engine;
    }

    /** Returns the views' engine unless there is no view, and none has ever been asked for. */
    Optional<ViewEngine> viewsIfAny() {
        engines.checkOpen();
        return views.ifOpen();
    }

    Optional<CollectionEngine> collectionsIfAny() {
        engines.checkOpen();
        return collections.ifOpen();
    }

    /** Returns the collections' engine if it has one of this name. */
    Optional<CollectionEngine> collectionsWith(String name) {
        return collectionsIfAny().filter(engine -> engine.has(name));
    }

    void addCollection(CollectionDefinition<?> collection) {
        if (collectionsWith(collection.name()).isEmpty()) {
            types.check(collection);
            names.get()
                    .openCollection(collection.name(), () -> collections.get().add(collection));
        }
    }

    /** Refuses a view whose name is taken, or that does not fit its source. */
    void checkView(View<?> view) {
        engines.checkOpen();
        names.get().checkFreeForView(view.name());
        if (ViewDefinition.of(view).folding().fold() instanceof RowFold rows) {
            sources()
                    .checkView(
                            ViewDefinition.of(view),
                            rows,
                            () -> StoredViews.hasSeen(documents.get().catalog(), view.name(), view.version()));
        }
    }

    Sources sources() {
        engines.checkOpen();
        return log.get().sources;
    }

    Optional<Sources> sourcesIfAny() {
        engines.checkOpen();
        return log.ifOpen().map(OpenLog::sources);
    }

    private void checkKeepsCheckpoints(String consumer) {
        if (settings.log != null && !settings.documentsAreChosen && settings.cluster.isAlone()) {
            throw Code.INVALID_CONFIGURATION.failure("consumer " + consumer
                    + " would keep its checkpoints on this machine's disk while the log is"
                    + " shared, so on a fresh disk it would repeat or skip events; set `documents` to a shared store,"
                    + " or to `embedded` if the data directory outlives every deployment");
        }
    }

    EventConsumer consume(ConsumerDefinition definition) {
        checkKeepsCheckpoints(definition.name());
        BoundConsumer bound = BoundConsumer.of(definition, types.events());
        Registration name = names.get().takeForConsumer(definition.name());
        try {
            answerForSite();
            return engines.keep(consumers.get().start(bound, cluster(), closed -> {
                engines.forget(closed);
                name.close();
            }));
        } catch (RuntimeException e) {
            name.close();
            throw e;
        }
    }

    void restore(SavedConsumer saved) {
        engines.checkOpen();
        checkKeepsCheckpoints(saved.name());
        answerForSite();
        consumers.get().restore(saved);
    }

    String site() {
        return deployment.site();
    }

    /** Returns the consumers unless there is no document store, which is where they would be kept. */
    Optional<Consumers> consumersIfAny() {
        engines.checkOpen();
        return documents.ifOpen().map(open -> consumers.get());
    }

    Health health() {
        Optional<String> end = engines.isClosed()
                ? Optional.of("Millrace has been closed")
                : cluster.ifOpen().flatMap(Cluster::failure);
        List<String> reasons = end.map(List::of).orElseGet(this::reasonsNotReady);
        return new Health(end.isEmpty(), reasons.isEmpty(), reasons);
    }

    private List<String> reasonsNotReady() {
        List<String> reasons = new ArrayList<>();
        log.ifOpen()
                .flatMap(open -> open.watch.failure())
                .map(TaskFailure::message)
                .ifPresent(reasons::add);
        views.ifOpen().ifPresent(open -> reasons.addAll(open.reasonsNotReady()));
        collections.ifOpen().ifPresent(open -> reasons.addAll(open.reasonsNotReady()));
        return reasons.stream().distinct().toList();
    }

    @Override
    public void close() {
        engines.close();
        stores.close();
    }

    private NameRegistry openNames() {
        return new NameRegistry(documents.get(), cluster());
    }

    /** Finds a clash before anything is opened or stored. */
    private void checkNotAConfiguredCollection(View<?> view) {
        if (settings.collections.stream()
                .anyMatch(collection -> collection.name().equalsIgnoreCase(view.name()))) {
            throw NameRegistry.clash(view.name(), "rename one");
        }
    }

    private void startCollections() {
        for (CollectionDefinition<?> collection : settings.collections) {
            if (collectionsWith(collection.name()).isPresent()) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "collection " + collection.name() + " is declared twice; keep one");
            }
            addCollection(collection);
        }
    }

    private OpenLog openLog() {
        LogStore store = open(StoreKind.LOG, settings.log);
        EventLog api = stores.keep(new EventLog(store, deployment.clock(), deployment.meters(), types.events()));
        var decider = new Decider(
                CommandLog.of(api, () -> api.reader().notices().erasures()),
                new LogSnapshots(api),
                types.events(),
                deployment.clock(),
                settings.decideAttempts);
        var sources = engines.keep(new Sources(
                new SourceLog(store, store.records(), appends -> api.appendOwn(appends, List.of())),
                scheduler,
                deployment));
        api.guardStreams(sources::checkWritable);
        var removals = new Removals(
                api,
                () -> retention(sources),
                sources.erasureGuard(),
                settings.purgeEvery,
                scheduler,
                engines,
                deployment);
        return new OpenLog(api, decider, removals, sources, engines.keep(scheduler.start("The log", () -> {
            api.head();
            sources.refresh();
            return LOG_WATCH_INTERVAL;
        })));
    }

    private List<RetentionRule> retention(Sources sources) {
        return Stream.concat(
                        settings.retention.stream().flatMap(each -> RetentionRule.of(each).stream()),
                        sources.retention().stream())
                .toList();
    }

    private void answerForSite() {
        if (log.get().removals.answersForSite()) {
            return;
        }
        log.get()
                .removals
                .answerForSite(
                        documents.get(),
                        () -> Optional.ofNullable(searchPlace),
                        () -> Stream.concat(
                                        views.ifOpen().map(ViewEngine::dataHolder).stream(),
                                        Stream.of(consumers.get().dataHolder()))
                                .toList());
    }

    private SearchStore openSearch() {
        SearchStore store = stores.keep(open(StoreKind.SEARCH, settings.search));
        searchPlace = store.place();
        log.ifOpen().ifPresent(open -> open.removals.wakeSite());
        return store;
    }

    private Cluster joinCluster() {
        engines.checkOpen();
        Cluster.Builder member = settings.cluster.name(deployment.name() + "." + deployment.site());
        if (!member.isAlone() && !member.hasSecret() && settings.documents != null) {
            member = member.secret(StoredSecret.in(documents.get().catalog()));
        }
        Cluster joined = engines.keep(member.start());
        Grid.of(joined).limitTo(settings.memory);
        Meter members = Gauge.builder(
                        "millrace.cluster.members", () -> joined.members().size())
                .description("Members of the cluster, as this one sees it")
                .register(deployment.meters());
        engines.keep(() -> deployment.meters().remove(members));
        return joined;
    }

    private GridSpace keepGridSpace() {
        var kept = new GridSpace(Grid.of(cluster()), scheduler.clock());
        engines.keep(scheduler.start("Keeping the grid within its memory", kept));
        engines.keep(GridMeters.register(kept.grid(), deployment.meters()));
        return kept;
    }

    private ViewStores.SearchSetting searchSetting() {
        if (settings.search == null && settings.documents != null) {
            return ViewStores.SearchSetting.PRIVATE;
        }
        return settings.search != null || canEmbed(StoreKind.SEARCH)
                ? ViewStores.SearchSetting.SHARED
                : ViewStores.SearchSetting.MISSING;
    }

    private ViewEngine startViews() {
        var opened = new ViewStores(tail.get(), documents.get(), space.get(), search, searchSetting());
        return engines.keep(new ViewEngine(
                opened,
                cluster(),
                types.events(),
                settings.compiler,
                scans,
                () -> retention(sources()),
                sources(),
                new LiveSettings(settings.queryTimeout, () -> sources().statuses()),
                scheduler,
                deployment));
    }

    private Consumers openConsumers() {
        return new Consumers(tail::get, documents.get(), scheduler, deployment);
    }

    private CollectionEngine startCollectionEngine() {
        var opened = new CollectionServices(
                documents.get(),
                space.get(),
                scans,
                cluster(),
                scheduler,
                deployment.clock(),
                deployment.meters(),
                types.events().json());
        return engines.keep(new CollectionEngine(opened));
    }

    private <S extends AutoCloseable> S open(StoreKind<S> kind, @Nullable Opener<S> chosen) {
        engines.checkOpen();
        if (chosen != null) {
            return chosen.open(deployment);
        }
        if (!settings.cluster.isAlone()) {
            throw kind.notShared();
        }
        Opener<S> embedded = kind.embedded();
        data.get();
        return embedded.open(deployment);
    }

    private boolean hasStored(StoreKind<?> kind) {
        return canEmbed(kind) && Files.isDirectory(settings.data.resolve(kind.setting()));
    }

    private boolean canEmbed(StoreKind<?> kind) {
        return settings.cluster.isAlone() && kind.hasEmbedded();
    }
}

package dev.millrace;

import dev.millrace.backend.DataDirectory;
import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.CollectionEngine;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.generation.StoredViews;
import dev.millrace.generation.Stores;
import dev.millrace.generation.Views;
import dev.millrace.grid.Grid;
import dev.millrace.index.SearchStore;
import dev.millrace.log.EventLog;
import dev.millrace.log.Log;
import dev.millrace.log.LogReader;
import dev.millrace.log.LogStore;
import dev.millrace.task.Lazy;
import dev.millrace.task.Scheduler;
import dev.millrace.view.View;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The stores and engines of one instance. Each is opened when it is first needed, so that an application that uses only
 * the log, or only collections, needs nothing else on its class path and pays for nothing else.
 */
final class Parts implements AutoCloseable {
    private static final Duration LOG_WATCH_INTERVAL = Duration.ofSeconds(1);

    private final Settings settings;
    private final UserTypes types;
    private final Deployment deployment;
    private final Scheduler scheduler = Scheduler.threads();

    /** The engines close before the stores, whichever were opened first. */
    private final Resources engines = new Resources();

    private final Resources stores = new Resources();
    private final Set<String> consumers = ConcurrentHashMap.newKeySet();
    private final Lazy<DataDirectory> data;
    private final Lazy<LogParts> log = new Lazy<>(this::openLog);
    private final Lazy<DocumentStore> documents;
    private final Lazy<SearchStore> search;
    private final Lazy<Cluster> cluster = new Lazy<>(this::joinCluster);
    private final Lazy<Views> views = new Lazy<>(this::startViews);
    private final Lazy<CollectionEngine> collections = new Lazy<>(this::startCollectionEngine);

    private record LogParts(LogReader reader, Log api, Scheduler.Running watch) {}

    Parts(Settings settings) {
        this.settings = settings;
        this.types = UserTypes.of(settings);
        this.deployment = new Deployment(settings.name, settings.site, settings.data, settings.clock, settings.meters);
        this.data = new Lazy<>(() -> stores.keep(DataDirectory.take(settings.data)));
        this.documents = new Lazy<>(() -> stores.keep(open(StoreKind.DOCUMENTS, settings.documents)));
        this.search = new Lazy<>(() -> stores.keep(open(StoreKind.SEARCH, settings.search)));
    }

    /** Opens all that is configured or has been stored, so that a fault in it shows now. */
    void start() {
        settings.views.forEach(this::checkNotAConfiguredCollection);
        List<View<?>> declared = types.bind(settings.views);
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
                || declared.stream().anyMatch(view -> view.outline().search() != null)) {
            search.get();
        }
        if (!settings.cluster.isAlone()) {
            cluster.get();
        }
        settings.views.forEach(this::checkNameIsFree);
        startCollections();
        if (!settings.views.isEmpty()
                || (hasDocuments
                        && (hasLog
                                || (canEmbed(StoreKind.LOG)
                                        && StoredViews.any(documents.get().catalog()))))) {
            views.get().declare(declared);
        }
    }

    UserTypes types() {
        return types;
    }

    Log log() {
        return log.get().api;
    }

    Cluster cluster() {
        return cluster.get();
    }

    Views views() {
        return views.get();
    }

    /** Returns the views' engine unless there is no view, and none has ever been asked for. */
    Optional<Views> viewsIfAny() {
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
            names().openCollection(collection.name(), () -> collections.get().add(collection));
        }
    }

    void checkNameIsFree(View<?> view) {
        engines.checkOpen();
        names().checkFreeForView(view.name());
    }

    EventConsumer consume(ConsumerDefinition definition) {
        if (settings.log != null && !settings.documentsAreChosen && settings.cluster.isAlone()) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "consumer " + definition.name()
                            + " would keep its checkpoints on this machine's disk while the log is"
                            + " shared, so on a fresh disk it would repeat or skip events; set `documents` to a shared store,"
                            + " or to `embedded` if the data directory outlives every deployment");
        }
        String key = definition.name().toLowerCase(Locale.ROOT);
        if (!consumers.add(key)) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "consumer " + definition.name() + " is running here already, and a second would handle every event"
                            + " again; start it once, or give this one another name");
        }
        try {
            return engines.keep(new EventConsumer(
                    definition, log.get().reader, documents.get(), cluster(), scheduler, deployment, closed -> {
                        engines.forget(closed);
                        consumers.remove(key);
                    }));
        } catch (RuntimeException e) {
            consumers.remove(key);
            throw e;
        }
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
        log.ifOpen().flatMap(open -> open.watch.failure()).ifPresent(reasons::add);
        views.ifOpen().ifPresent(open -> reasons.addAll(open.reasonsNotReady()));
        collections.ifOpen().ifPresent(open -> reasons.addAll(open.reasonsNotReady()));
        return reasons.stream().distinct().toList();
    }

    @Override
    public void close() {
        engines.close();
        stores.close();
    }

    private SharedNames names() {
        return new SharedNames(documents.get(), cluster());
    }

    /** Finds a clash before anything is opened or stored. */
    private void checkNotAConfiguredCollection(View<?> view) {
        if (settings.collections.stream()
                .anyMatch(collection -> collection.name().equalsIgnoreCase(view.name()))) {
            throw SharedNames.clash(view.name(), "rename one");
        }
    }

    private void startCollections() {
        for (CollectionDefinition<?> collection : settings.collections) {
            if (collectionsWith(collection.name()).isPresent()) {
                throw new MillraceException(
                        Code.INVALID_CONFIGURATION, "collection " + collection.name() + " is declared twice; keep one");
            }
            addCollection(collection);
        }
    }

    private LogParts openLog() {
        LogStore store = open(StoreKind.LOG, settings.log);
        Log api = stores.keep(new EventLog(store, deployment.clock(), deployment.meters(), types.events()));
        return new LogParts(store, api, engines.keep(scheduler.start("The log", () -> {
            store.head();
            return LOG_WATCH_INTERVAL;
        })));
    }

    private Cluster joinCluster() {
        engines.checkOpen();
        Cluster.Builder member = settings.cluster.name(deployment.name() + "." + deployment.site());
        if (!member.isAlone() && !member.hasSecret() && settings.documents != null) {
            member = member.secret(StoredSecret.in(documents.get().catalog()));
        }
        Cluster joined = engines.keep(member.start());
        Meter members = Gauge.builder(
                        "millrace.cluster.members", () -> joined.members().size())
                .description("Members of the cluster, as this one sees it")
                .register(deployment.meters());
        engines.keep(() -> deployment.meters().remove(members));
        return joined;
    }

    private Views startViews() {
        var opened = new Stores(
                log.get().reader,
                documents.get(),
                Grid.of(cluster()),
                search,
                settings.search == null && settings.documents != null);
        return engines.keep(new Views(opened, cluster(), settings.compiler, scheduler, deployment));
    }

    private CollectionEngine startCollectionEngine() {
        var opened = new CollectionEngine.Parts(
                documents.get(), Grid.of(cluster()), cluster(), scheduler, deployment.clock(), deployment.meters());
        return engines.keep(CollectionEngine.start(List.of(), opened));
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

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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stores and engines of one instance. Each is opened when it is first needed, so that an application that uses only
 * the log, or only collections, needs nothing else on its class path and pays for nothing else.
 */
final class Parts implements AutoCloseable {
    private static final Duration LOG_WATCH_INTERVAL = Duration.ofSeconds(1);

    private final Settings settings;
    private final Deployment deployment;
    private final Scheduler scheduler = Scheduler.threads();

    /** The engines close before the stores, whichever were opened first. */
    private final Resources engines = new Resources();

    private final Resources stores = new Resources();
    private final Lazy<DataDirectory> data;
    private final Lazy<LogParts> log = new Lazy<>(this::openLog);
    private final Lazy<DocumentStore> documents;
    private final Lazy<SearchStore> search;
    private final Lazy<Cluster> cluster = new Lazy<>(this::joinCluster);
    private final Lazy<Views> views = new Lazy<>(this::startViews);
    private final Lazy<CollectionEngine> collections = new Lazy<>(this::startCollections);

    private record LogParts(LogReader reader, Log api, Scheduler.Running watch) {}

    Parts(Settings settings) {
        this.settings = settings;
        this.deployment = new Deployment(settings.name, settings.site, settings.data, settings.clock, settings.meters);
        this.data = new Lazy<>(() -> stores.keep(DataDirectory.take(settings.data)));
        this.documents = new Lazy<>(() -> stores.keep(open(StoreKind.DOCUMENTS, settings.documents)));
        this.search = new Lazy<>(() -> stores.keep(open(StoreKind.SEARCH, settings.search)));
    }

    /** Opens all that is configured or has been stored, so that a fault in it shows now. */
    void start() {
        settings.views.forEach(this::checkNameIsFree);
        boolean hasLog = settings.log != null || (settings.cluster.isAlone() && StoreKind.LOG.hasEmbedded());
        boolean hasDocuments = settings.documents != null || hasStored(StoreKind.DOCUMENTS);
        if (hasLog || !settings.views.isEmpty()) {
            log.get();
        }
        if (hasDocuments || !settings.views.isEmpty()) {
            documents.get();
        }
        if (settings.search != null
                || hasStored(StoreKind.SEARCH)
                || settings.views.stream().anyMatch(view -> view.outline().search() != null)) {
            search.get();
        }
        if (!settings.cluster.isAlone()) {
            cluster.get();
        }
        if (!settings.views.isEmpty() || (hasLog && hasDocuments)) {
            views.get().declare(settings.views);
        }
        if (!settings.collections.isEmpty()) {
            collections.get();
        }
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
        if (collectionsWith(collection.name()).isPresent()) {
            return;
        }
        if (viewsIfAny().stream()
                .flatMap(open -> open.outlines().stream())
                .anyMatch(view -> view.name().equalsIgnoreCase(collection.name()))) {
            throw namedTwice(collection.name());
        }
        collections.get().add(collection);
    }

    void checkNameIsFree(View<?> view) {
        if (collectionsWith(view.name()).isPresent()
                || settings.collections.stream()
                        .anyMatch(collection -> collection.name().equalsIgnoreCase(view.name()))) {
            throw namedTwice(view.name());
        }
    }

    EventConsumer consume(ConsumerDefinition definition) {
        return engines.keep(new EventConsumer(
                definition, log.get().reader, documents.get(), cluster(), scheduler, deployment, engines::forget));
    }

    List<String> reasonsNotReady() {
        if (engines.isClosed()) {
            return List.of("Millrace has been closed");
        }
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

    private static MillraceException namedTwice(String name) {
        return new MillraceException(
                Code.INVALID_CONFIGURATION,
                name + " names both a view and a collection, which SQL could not tell apart; rename one");
    }

    private LogParts openLog() {
        LogStore store = open(StoreKind.LOG, settings.log);
        Log api = stores.keep(new EventLog(store, deployment.clock(), deployment.meters()));
        return new LogParts(store, api, engines.keep(scheduler.start("The log", () -> {
            store.head();
            return LOG_WATCH_INTERVAL;
        })));
    }

    private Cluster joinCluster() {
        engines.checkOpen();
        Cluster joined = engines.keep(settings.cluster
                .name(deployment.name() + "." + deployment.site())
                .start());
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

    private CollectionEngine startCollections() {
        var opened = new CollectionEngine.Parts(
                documents.get(), Grid.of(cluster()), cluster(), scheduler, deployment.clock(), deployment.meters());
        return engines.keep(CollectionEngine.start(settings.collections, opened));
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
        return settings.cluster.isAlone()
                && Files.isDirectory(settings.data.resolve(kind.setting()))
                && kind.hasEmbedded();
    }
}

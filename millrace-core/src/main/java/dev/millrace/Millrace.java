package dev.millrace;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.api.AsyncMillrace;
import dev.millrace.api.MillraceApi;
import dev.millrace.backend.Opener;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.command.EntityReader;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.consumer.EventHandler;
import dev.millrace.document.DocumentStore;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.ExpiredHistory;
import dev.millrace.erasure.Retention;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.async.AsyncCalls;
import dev.millrace.internal.collection.CollectionEngine;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.consumer.Consumers;
import dev.millrace.internal.definition.DocumentTypes;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.RowRecords;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.source.Sources;
import dev.millrace.internal.view.ViewEngine;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.query.Rows;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.spi.source.Source;
import dev.millrace.view.After;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewSource;
import dev.millrace.view.ViewStatus;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An event log, and the views and collections that are kept beside it. It is safe for any number of threads. Everything
 * that it throws is a {@link MillraceException}.
 *
 * <pre>{@code
 * try (Millrace millrace = Millrace.builder().data(Path.of("data")).view(orders).start()) {
 *     Position written = millrace.log().append("order-1", Expected.none(), new Placed("ada", "blue kettle")).position();
 *     Optional<Order> order = millrace.view(orders).after(written).get("order-1");
 * }
 * }</pre>
 */
public final class Millrace implements MillraceApi {
    private static final Logger LOG = LoggerFactory.getLogger(Millrace.class);
    private static final Backoff READINESS_POLL = Backoff.ofMillis(20, 20);

    private final Components components;
    private final AsyncCalls asyncCalls = new AsyncCalls();

    private Millrace(Components components) {
        this.components = components;
    }

    /** Returns a builder whose defaults run everything inside this process, in {@code ./millrace-data}. */
    public static Builder builder() {
        return new Builder(new Settings());
    }

    @Override
    public Log log() {
        return components.log();
    }

    @Override
    public Erasures erasures() {
        return components.erasures();
    }

    /** Returns what retention has deleted so far, for a backup. */
    public List<ExpiredHistory> expiredHistory() {
        return components.erasures().expired();
    }

    /**
     * Appends up to 1,000 events of another log, in its order, with the versions and times of recording that they had there. Erased
     * events stay erased, and the versions that retention had deleted are left out. It is safe to repeat.
     *
     * @param expired that log's {@link #expiredHistory}. Give it with the first events, or before them
     */
    public void restore(List<Event> events, List<ExpiredHistory> expired) {
        components.erasures().restoreExpired(expired);
        if (!events.isEmpty()) {
            components.log().restore(events);
        }
    }

    @Override
    public AsyncMillrace async() {
        return new AsyncMillrace(this, asyncCalls);
    }

    @Override
    public Position decide(Consumer<Command> decision) {
        return components.decider().decide(null, decision);
    }

    @Override
    public Position decide(String commandId, Consumer<Command> decision) {
        // A null would make the command count twice.
        return components.decider().decide(Objects.requireNonNullElse(commandId, ""), decision);
    }

    @Override
    public <T> EntityReader<T> entity(Entity<T> entity) {
        return components.decider().reader(entity);
    }

    @Override
    public <T> ViewReader<T> view(View<T> view) {
        return new BoundedReader<>(components.views().reader(view), components.queries());
    }

    @Override
    public ViewReader<Json> view(String name) {
        return new BoundedReader<>(viewsWith(name).reader(name), components.queries());
    }

    @Override
    public <T> ViewReader<T> view(String name, Class<T> type) {
        Mapping mapping = components.queries().mapping();
        return forClients().view(name, DocumentTypes.of(type, mapping), DocumentTypes.decoder(type, mapping));
    }

    /** Returns what a server needs for its clients. */
    public ClientSupport forClients() {
        return new ClientSupport(components, this::viewsWith);
    }

    @Override
    public ViewControl control(String view) {
        return viewsWith(view).control(view);
    }

    /**
     * Applies a view's definition, as a start does. A new view goes live at once. A version above all earlier ones is
     * built beside the live generation, and an older one changes nothing.
     *
     * @throws MillraceException {@code definition_conflict} if the version is known with another definition
     */
    public ViewStatus apply(View<?> view) {
        components.checkView(view);
        return components.views().apply(view);
    }

    /** Adds views as {@link Builder#view} does, for a framework that has them only after the start. */
    public void declare(List<View<?>> views) {
        Builder checked = builder();
        for (View<?> view : views) {
            components.checkView(view);
            checked = checked.view(view);
        }
        if (!views.isEmpty()) {
            components.views().declare(checked.settings.views);
        }
    }

    @Override
    public List<ViewStatus> views() {
        return components.viewsIfAny().map(ViewEngine::statuses).orElse(List.of());
    }

    /** Adds sources as {@link Builder#source} does, for a framework whose tables exist only after the start. */
    public void declareSources(List<Source> sources) {
        if (!sources.isEmpty()) {
            components.sources().declare(sources);
            components.sources().start();
        }
    }

    @Override
    public List<SourceStatus> sources() {
        return components.sourcesIfAny().map(Sources::statuses).orElse(List.of());
    }

    @Override
    public SourceControl sourceControl(String name) {
        return components
                .sourcesIfAny()
                .orElseThrow(() -> Sources.notFound(name))
                .control(name);
    }

    /** Returns the text that a view's live version was compiled from, unless it is written in Java or does not exist. */
    public Optional<ViewSource> source(String view) {
        return components.viewsIfAny().flatMap(views -> views.source(view));
    }

    @Override
    public <T> DocumentCollection<T> collection(CollectionDefinition<T> collection) {
        components.addCollection(collection);
        return collection(collection.name(), collection.type());
    }

    @Override
    public DocumentCollection<Json> collection(String name) {
        return collection(name, Json.class);
    }

    @Override
    public <T> DocumentCollection<T> collection(String name, Class<T> type) {
        return new BoundedCollection<>(collectionsWith(name).collection(name, type), components.queries());
    }

    /** Returns whether the grid holds all of a collection's entries, so that its queries need no scan of the store. */
    public boolean isCached(String collection) {
        return collectionsWith(collection).isCached(collection);
    }

    /** Returns what a collection waits for, or why it is not in the grid although it has {@code cache: all}. */
    public Optional<String> collectionError(String collection) {
        return collectionsWith(collection).error(collection);
    }

    /** Returns the definition of every collection, in order of name. */
    public List<CollectionDefinition<?>> collections() {
        return components.collectionsIfAny().map(CollectionEngine::definitions).orElse(List.of());
    }

    @Override
    public Rows sql(String statement, List<?> parameters, After after) {
        Statement parsed = Statement.parse(statement, components.queries().spell(parameters));
        if (parsed.isJoin()) {
            return components
                    .queries()
                    .run(() -> parsed.join(name -> components
                            .collectionsWith(name)
                            .map(collections -> collections.joinSource(name))
                            .orElseGet(() -> viewsWith(name).joinSource(name, after))));
        }
        return components
                .queries()
                .run(() -> components
                        .collectionsWith(parsed.source())
                        .map(collections -> collections.sql(parsed))
                        .orElseGet(() -> viewsWith(parsed.source()).sql(parsed, after)));
    }

    @Override
    public <R> List<R> sql(Class<R> type, String statement, List<?> parameters, After after) {
        Rows rows = sql(statement, parameters, after);
        return RowRecords.read(components.queries().mapping(), rows.columns(), rows.rows(), type);
    }

    /**
     * Starts this member's share of a consumer, which begins with the log's first event and after a restart goes on
     * where it was. It stops when it is closed, or this instance is.
     *
     * @throws MillraceException {@code invalid_configuration} if the log is shared and {@link Builder#documents(String)}
     *     was not set, since the checkpoints would then be lost with this machine's disk; {@code definition_conflict} if
     *     the filter now takes events that the consumer has passed, see {@link ConsumerDefinition#whenWidened}
     */
    public EventConsumer consume(String name, Filter filter, EventHandler handler) {
        return consume(ConsumerDefinition.of(name, filter, handler));
    }

    public EventConsumer consume(ConsumerDefinition definition) {
        return components.consume(definition);
    }

    @Override
    public ConsumerControl consumer(String name) {
        return components
                .consumersIfAny()
                .orElseThrow(() -> Consumers.notFound(name))
                .control(name);
    }

    @Override
    public List<ConsumerStatus> consumers() {
        return components.consumersIfAny().map(Consumers::statuses).orElse(List.of());
    }

    /** Returns this member's cluster, in which the application may join groups of its own. */
    public Cluster cluster() {
        return components.cluster();
    }

    /** Says, without waiting on any store, whether the grid runs, the stores answer and the views can be read. */
    public Health health() {
        return components.health();
    }

    /**
     * Waits until {@link #health} is ready. A read waits a few seconds for that by itself, so this is for starts that have much to fold. It does not wait for a large grid to load.
     *
     * @throws MillraceException {@code not_caught_up} with the reasons, once the time is up or it is not live
     */
    public Millrace awaitReady(Duration patience) {
        var wait = new Wait(patience, READINESS_POLL);
        for (Health health = health(); !health.ready(); health = health()) {
            if (!health.live() || wait.isOver()) {
                throw Code.NOT_CAUGHT_UP.failure("Millrace is not ready: " + String.join("; ", health.reasons()));
            }
            wait.pause();
        }
        return this;
    }

    /** Finishes the work under way, hands this member's share to the others, and closes the stores. */
    @Override
    public void close() {
        asyncCalls.close();
        components.close();
    }

    private CollectionEngine collectionsWith(String name) {
        return components.collectionsWith(name).orElseThrow(() -> CollectionEngine.notFound(name));
    }

    private ViewEngine viewsWith(String name) {
        if (components.collectionsWith(name).isPresent()) {
            throw Code.NOT_FOUND.failure(name + " is a collection, not a view; ask for the collection of that name");
        }
        return components.viewsIfAny().orElseThrow(() -> ViewEngine.notFound(name));
    }

    /** The settings of an instance. It is immutable: each method returns a new builder. */
    public static final class Builder {
        private final Settings settings;

        private Builder(Settings settings) {
            this.settings = settings;
        }

        /** Names the deployment. Deployments with different names can share servers. */
        public Builder name(String name) {
            return with(changed -> changed.name = Names.checkName("deployment", name));
        }

        /** Names the site. Sites share the log and the collections, and each keeps its own views and consumers. */
        public Builder site(String site) {
            return with(changed -> changed.site = Names.checkName("site", site));
        }

        /** Sets the directory of the embedded parts. */
        public Builder data(Path directory) {
            return with(changed -> changed.data = directory);
        }

        /** Sets the log: {@code embedded}, {@code postgresql://...} or {@code foundationdb:FILE}. */
        public Builder log(String address) {
            return with(changed -> changed.log = StoreKind.LOG.at(address));
        }

        /** Sets the log to one that a back end's own class describes, such as one on the application's pool. */
        public Builder log(Opener<LogStore> log) {
            return with(changed -> changed.log = log);
        }

        /**
         * Sets where documents and checkpoints are kept: {@code embedded}, {@code mongodb://...} or {@code postgresql://...}.
         * Beside a log that is not embedded, consumers run only if this has been set.
         */
        public Builder documents(String address) {
            return with(changed -> changed.chooseDocuments(StoreKind.DOCUMENTS.at(address)));
        }

        public Builder documents(Opener<DocumentStore> documents) {
            return with(changed -> changed.chooseDocuments(documents));
        }

        /** Sets the search index: {@code embedded}, or the URL of Elasticsearch or OpenSearch. */
        public Builder search(String address) {
            return with(changed -> changed.search = StoreKind.SEARCH.at(address));
        }

        public Builder search(Opener<SearchStore> search) {
            return with(changed -> changed.search = search);
        }

        /** Makes the instance a member of a cluster, which is named after the deployment and site. */
        public Builder cluster(Cluster.Builder cluster) {
            return with(changed -> changed.cluster = cluster);
        }

        /**
         * Adds a view, which is applied at the start. While a new version is rolled out, add the old one too: the live
         * generation then stays current during the build, and can be rolled back to.
         */
        public Builder view(View<?> view) {
            if (settings.views.stream()
                    .anyMatch(
                            other -> other.name().equalsIgnoreCase(view.name()) && other.version() == view.version())) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "version " + view.version() + " of view " + view.name() + " is declared twice; keep one");
            }
            return with(changed -> changed.views = plus(settings.views, view));
        }

        /** Adds a source, such as {@code Postgres.source} makes. The start checks its database, and one member follows it. */
        public Builder source(Source source) {
            return with(changed -> changed.sources = plus(settings.sources, source));
        }

        /** Adds a collection, which is loaded at the start. It needs no log. */
        public Builder collection(CollectionDefinition<?> collection) {
            return with(changed -> changed.collections = plus(settings.collections, collection));
        }

        /** Adds types of event, with their aliases and upcasters, for all that this instance writes, reads and folds. */
        public Builder events(Events events) {
            return with(changed -> changed.events = settings.events.and(events));
        }

        /** Adds a module of Jackson 2, for the application's events, the documents of its views and those of collections. */
        public Builder jacksonModule(Module module) {
            return with(changed -> changed.modules = plus(settings.modules, module));
        }

        /** Lets this member fold the views that the catalog keeps as text. */
        public Builder viewCompiler(ViewSource.Compiler compiler) {
            return with(changed -> changed.compiler = compiler);
        }

        /**
         * Sets how long a query may work on rows before it fails with {@code query_timeout}; by default, 30 seconds. Time
         * spent waiting for a view to catch up, or for the document store, does not count.
         */
        public Builder queryTimeout(Duration limit) {
            if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(Duration.ofDays(1)) > 0) {
                throw Code.INVALID_CONFIGURATION.failure("the time limit of queries is out of range; give 1ms to 1d");
            }
            return with(changed -> changed.queryTimeout = limit);
        }

        /**
         * Sets how much the grid may hold on this member: a share of the heap such as {@code 50%}, which is the default, or a
         * size such as {@code 2GiB}. What does not fit is read from the store.
         */
        public Builder memory(String budget) {
            return with(changed -> changed.memory =
                    MemorySetting.bytesOf(budget, Runtime.getRuntime().maxMemory()));
        }

        /** Adds a limit on the history of some streams. Without one, the log keeps everything. Give every member the same. */
        public Builder retention(Retention retention) {
            return with(changed -> changed.retention = plus(settings.retention, retention));
        }

        /** Sets how long an erasure waits for a purge, unless {@link Erasures#purge} asks for one; by default, 24 hours. */
        public Builder purgeEvery(Duration interval) {
            if (interval.isNegative() || interval.compareTo(Duration.ofDays(365)) > 0) {
                throw Code.INVALID_CONFIGURATION.failure("the interval of purges is out of range; give 0s to 365d");
            }
            return with(changed -> changed.purgeEvery = interval);
        }

        /** Sets how often {@link Millrace#decide} runs a decision that keeps losing races; by default, 30 times. */
        public Builder decideAttempts(int attempts) {
            return with(changed -> changed.decideAttempts = Decider.checkAttempts(attempts));
        }

        /** Sets where metrics go; by default, nowhere. */
        public Builder meters(MeterRegistry meters) {
            return with(changed -> changed.meters = meters);
        }

        /** Sets the clock of events' times and of expiry. It may stand still: retries and throttles go by the system's. */
        public Builder clock(InstantSource clock) {
            return with(changed -> changed.clock = clock);
        }

        /** Opens the stores and applies the views. The grid loads in the background. A start that fails leaves nothing open. */
        public Millrace start() {
            var components = new Components(settings);
            try {
                components.start();
            } catch (RuntimeException | Error e) {
                components.close();
                throw e;
            }
            LOG.info("{}", StartLine.of(settings));
            return new Millrace(components);
        }

        private Builder with(Consumer<Settings> change) {
            Settings changed = settings.copy();
            change.accept(changed);
            return new Builder(changed);
        }

        private static <T> List<T> plus(List<T> list, T item) {
            return Stream.concat(list.stream(), Stream.of(item)).toList();
        }
    }
}

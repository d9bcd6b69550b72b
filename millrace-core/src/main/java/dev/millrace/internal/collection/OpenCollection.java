package dev.millrace.internal.collection;

import dev.millrace.cluster.Group;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.internal.collection.mirror.CollectionMeters;
import dev.millrace.internal.collection.mirror.CollectionTenant;
import dev.millrace.internal.collection.mirror.FeedFollower;
import dev.millrace.internal.collection.mirror.FeedLease;
import dev.millrace.internal.collection.mirror.GridMapNames;
import dev.millrace.internal.collection.mirror.GridMirror;
import dev.millrace.internal.collection.mirror.GridUpkeep;
import dev.millrace.internal.collection.mirror.OutageWatch;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.grid.GridTenant;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.query.Cache;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Schema;
import dev.millrace.task.Registration;
import io.micrometer.core.instrument.Gauge;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One collection on one member: its reader and writer, and the two tasks that keep its grid map in step. */
final class OpenCollection {
    private static final int SMALL_ENTRIES = 4_000;
    private static final int SMALL_BYTES = 4 << 20;

    private final CollectionDefinition<?> definition;
    private final boolean wasSmall;
    private final GridMirror mirror;
    private final FeedLease lease;
    private final CollectionTenant tenant;
    private final GridSpace space;
    private final Registration gauges;
    private final CollectionReader reader;
    private final CollectionWriter writer;
    private final Group group;
    private final FeedFollower follower;
    private final Scheduler.Running upkeep;
    private final Scheduler.Running following;
    private volatile boolean hasLoaded;
    private volatile boolean isClosed;

    OpenCollection(CollectionDefinition<?> definition, CollectionServices services) {
        CollectionStore store = services.store().collection(definition.name());
        this.definition = definition;
        this.wasSmall = isSmall(store);
        this.space = services.space();
        GridMapNames names = GridMapNames.of(definition);
        CollectionMeters meters = CollectionMeters.of(definition.name(), services.meters());
        // Joining comes first, since the maps of an empty group are freed.
        group = services.groups().join(names.entries());
        mirror = new GridMirror(store, definition, services.space(), services.clock());
        tenant = new CollectionTenant(
                definition, mirror, services.space(), services.scheduler().clock());
        Grid grid = services.space().grid();
        lease = new FeedLease(grid.map(names.lease(), Schema.EMPTY), group);
        reader = new CollectionReader(definition, mirror, services.scans(), services.clock(), meters.misses());
        writer = new CollectionWriter(definition, mirror, services.clock(), services.mapping());
        var feedTask = new CompletableFuture<Scheduler.Running>();
        follower = new FeedFollower(
                mirror,
                lease,
                new OutageWatch(mirror, services.scheduler().clock()),
                meters.changes(),
                () -> wake(feedTask),
                this::wakeUpkeep);
        upkeep = services.scheduler()
                .start(
                        "the upkeep of collection " + definition.name(),
                        new GridUpkeep(
                                mirror,
                                tenant,
                                definition.cacheSize(),
                                services.clock(),
                                meters,
                                follower::isFollowing,
                                () -> GridMapNames.freeUnused(grid, services.groups())));
        following = services.scheduler().start("the change feed of collection " + definition.name(), follower);
        feedTask.complete(following);
        Gauge cached = Gauge.builder("millrace.collection.cached", () -> isCached() ? 1 : 0)
                .description("1 while the grid holds the collection")
                .tag("collection", definition.name())
                .register(services.meters());
        Gauge failing = Gauge.builder("millrace.collection.failing", () -> error().isPresent() ? 1 : 0)
                .description("1 while the collection waits for a service, or must be in the grid and does not fit")
                .tag("collection", definition.name())
                .register(services.meters());
        gauges = () -> List.of(cached, failing).forEach(services.meters()::remove);
        // The listener goes when the group is closed.
        group.onChange(assignment -> {
            following.wake();
            upkeep.wake();
        });
    }

    CollectionDefinition<?> definition() {
        return definition;
    }

    Optional<GridTenant> tenant() {
        return definition.cache() == Cache.NONE ? Optional.empty() : Optional.of(tenant);
    }

    CollectionReader reader() {
        checkOpen();
        return reader;
    }

    CollectionWriter writer() {
        checkOpen();
        return writer;
    }

    /** A small collection is in the grid within moments, which is worth the wait. A large one is read from the store meanwhile. */
    Optional<String> reasonNotReady() {
        hasLoaded = hasLoaded || isCached();
        return failure()
                .or(() -> lease.outage().filter(outage -> !hasLoaded).map(FeedLease.Outage::cause))
                .map(failure -> "waits: " + failure)
                .or(() -> Optional.of("is loading").filter(any -> wasSmall && !hasLoaded && mirror.mayBeInGrid()))
                .map(reason -> "collection " + definition.name() + " " + reason);
    }

    /** Returns what it waits for, or why it is not in the grid although it must be. */
    Optional<String> error() {
        return failure().or(() -> space.shortage(tenant));
    }

    private Optional<String> failure() {
        return following.failure().or(upkeep::failure).map(TaskFailure::message);
    }

    /** Refuses further calls and tells the tasks to end, without waiting for them. */
    void stop() {
        isClosed = true;
        following.stop();
        upkeep.stop();
    }

    void close() {
        following.close();
        upkeep.close();
        follower.close();
        group.close();
        gauges.close();
    }

    private static boolean isSmall(CollectionStore store) {
        List<StoredEntry> first = store.scan(null, SMALL_ENTRIES, SMALL_BYTES).entries();
        return first.size() < SMALL_ENTRIES
                && first.stream().mapToInt(entry -> entry.document().size()).sum() < SMALL_BYTES;
    }

    boolean isCached() {
        return mirror.mayBeInGrid()
                && GridSpace.askOrMiss(mirror.map(), GridMap::census).isPresent();
    }

    private static void wake(CompletableFuture<Scheduler.Running> task) {
        if (task.isDone()) {
            task.join().wake();
        }
    }

    private void wakeUpkeep() {
        upkeep.wake();
    }

    private void checkOpen() {
        if (isClosed) {
            throw Code.CLOSED.failure(
                    "collection " + definition.name() + " has been closed; start Millrace again to use it");
        }
    }
}

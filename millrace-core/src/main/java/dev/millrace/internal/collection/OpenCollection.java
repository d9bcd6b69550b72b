package dev.millrace.internal.collection;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.Partitions;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.document.CollectionStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.collection.mirror.CollectionMeters;
import dev.millrace.internal.collection.mirror.FeedFollower;
import dev.millrace.internal.collection.mirror.FeedLease;
import dev.millrace.internal.collection.mirror.GridMapNames;
import dev.millrace.internal.collection.mirror.GridMirror;
import dev.millrace.internal.collection.mirror.GridUpkeep;
import dev.millrace.internal.collection.mirror.OutageWatch;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One collection on one member: its reader and writer, and the two tasks that keep its grid map in step. */
final class OpenCollection {
    private final CollectionDefinition<?> definition;
    private final GridMirror mirror;
    private final FeedLease lease;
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
        GridMapNames names = GridMapNames.of(definition);
        CollectionMeters meters = CollectionMeters.of(definition.name(), services.meters());
        // Joining comes first, since the maps of an empty group are freed.
        group = services.groups().join(names.entries());
        mirror = new GridMirror(
                store, services.grid().map(names.entries(), new Schema(definition.fields())), services.clock());
        lease = new FeedLease(services.grid().map(names.lease(), Schema.EMPTY), group);
        reader = new CollectionReader(definition, mirror, lease, services.clock(), meters.misses());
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
                                definition.cacheSize(),
                                services.clock(),
                                meters,
                                follower::isFollowing,
                                () -> GridMapNames.freeUnused(services.grid(), services.groups())));
        following = services.scheduler().start("the change feed of collection " + definition.name(), follower);
        feedTask.complete(following);
        // The listener goes when the group is closed.
        group.onChange(assignment -> {
            following.wake();
            upkeep.wake();
        });
    }

    CollectionDefinition<?> definition() {
        return definition;
    }

    CollectionReader reader() {
        checkOpen();
        return reader;
    }

    CollectionWriter writer() {
        checkOpen();
        return writer;
    }

    List<String> reasonsNotReady() {
        var reasons = new ArrayList<String>();
        following
                .failure()
                .or(upkeep::failure)
                .map(TaskFailure::message)
                .or(this::outageBeforeLoad)
                .ifPresent(failure -> reasons.add("waits: " + failure));
        try {
            int unloaded = hasLoaded ? 0 : mirror.unloaded().size();
            if (unloaded == 0) {
                hasLoaded = true;
            } else {
                reasons.add("is loading " + unloaded + " of its " + Partitions.COUNT + " partitions");
            }
        } catch (MillraceException e) {
            reasons.add("cannot be read: " + e.getMessage());
        }
        return reasons.stream()
                .map(reason -> "collection " + definition.name() + " " + reason)
                .toList();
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
    }

    private Optional<String> outageBeforeLoad() {
        return lease.outage().filter(outage -> !hasLoaded).map(FeedLease.Outage::cause);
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

package dev.millrace.collection;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.CollectionStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.query.Schema;
import dev.millrace.task.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One collection on one member: its reader and writer, and the two tasks that keep its grid map in step. */
final class OpenCollection {
    private final CollectionDefinition<?> definition;
    private final Mirror mirror;
    private final Lease lease;
    private final Reader reader;
    private final Writer writer;
    private final Group group;
    private final FeedFollower follower;
    private final Scheduler.Running upkeep;
    private final Scheduler.Running following;
    private volatile boolean hasLoaded;
    private volatile boolean isClosed;

    OpenCollection(CollectionDefinition<?> definition, CollectionStore store, CollectionEngine.Parts parts) {
        this.definition = definition;
        MapNames names = MapNames.of(definition);
        CollectionMeters meters = CollectionMeters.of(definition.name(), parts.meters());
        // Joining comes first, since the maps of an empty group are freed.
        group = parts.groups().join(names.entries());
        mirror = new Mirror(store, parts.grid().map(names.entries(), definition.schema()), parts.clock());
        lease = new Lease(parts.grid().map(names.lease(), Schema.EMPTY), group);
        reader = new Reader(definition, mirror, lease, parts.clock(), meters.misses());
        writer = new Writer(definition, mirror, parts.clock());
        var feedTask = new CompletableFuture<Scheduler.Running>();
        follower = new FeedFollower(
                mirror,
                lease,
                new OutageWatch(mirror, parts.scheduler().clock()),
                meters.changes(),
                () -> wake(feedTask),
                this::wakeUpkeep);
        upkeep = parts.scheduler()
                .start(
                        "the upkeep of collection " + definition.name(),
                        new Upkeep(
                                mirror,
                                definition.cacheSize(),
                                parts.clock(),
                                meters,
                                follower::isFollowing,
                                () -> MapNames.freeUnused(parts.grid(), parts.groups())));
        following = parts.scheduler().start("the change feed of collection " + definition.name(), follower);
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

    Reader reader() {
        checkOpen();
        return reader;
    }

    Writer writer() {
        checkOpen();
        return writer;
    }

    List<String> reasonsNotReady() {
        var reasons = new ArrayList<String>();
        following
                .failure()
                .or(upkeep::failure)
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
        return lease.outage().filter(outage -> !hasLoaded).map(Lease.Outage::cause);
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
            throw new MillraceException(
                    Code.CLOSED,
                    "collection " + definition.name() + " has been closed; start Millrace again to use it");
        }
    }
}

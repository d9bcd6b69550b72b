package dev.millrace.consumer;

import dev.millrace.backend.Deployment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.Records;
import dev.millrace.failure.MillraceException;
import dev.millrace.follower.Backlog;
import dev.millrace.follower.Checkpoint;
import dev.millrace.follower.Checkpoints;
import dev.millrace.follower.Follower;
import dev.millrace.follower.Following;
import dev.millrace.follower.Pace;
import dev.millrace.limit.Limits;
import dev.millrace.log.LogReader;
import dev.millrace.log.Position;
import dev.millrace.task.Scheduler;
import dev.millrace.task.Task;
import dev.millrace.view.Problem;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A consumer that is running on this member. Its checkpoints, pause and throttle are kept in the catalog, so they last
 * across restarts and hold on every member. It is safe for any number of threads.
 */
public final class EventConsumer implements AutoCloseable {
    private static final String PREFIX = "consumer.";
    private static final String LEASE_PREFIX = "lease/";

    private final String name;
    private final String storage;
    private final LogReader log;
    private final Records<Pace> paces;
    private final Deployment deployment;
    private final DocumentTable holds;
    private final Checkpoints checkpoints;
    private final Group group;
    private final Following following;
    private final @Nullable Leasing leasing;
    private final ConsumerMeters meters;
    private final Consumer<EventConsumer> onClose;

    private final AtomicBoolean isClosed = new AtomicBoolean();

    private record Leasing(ConsumerLease lease, Scheduler.Running renewing) {}

    /** Starts a consumer. Applications call {@code Millrace.consume} instead. */
    public EventConsumer(
            ConsumerDefinition definition,
            LogReader log,
            DocumentStore store,
            Groups groups,
            Scheduler scheduler,
            Deployment deployment,
            Consumer<EventConsumer> onClose) {
        this.onClose = onClose;
        this.name = definition.name();
        this.storage = PREFIX + name.toLowerCase(Locale.ROOT);
        this.log = log;
        this.paces = new Records<>(store.catalog(), new PaceFormat());
        this.deployment = deployment;
        this.holds = store.table(storage);
        this.checkpoints = new Checkpoints(store.catalog(), log, storage);
        checkpoints.beginAt(definition.startsAtHead() ? Checkpoint.at(log, Position.END) : Checkpoint.START);
        checkpoints.readChecked();
        this.group = groups.join("millrace." + storage);
        Supplier<PartitionSet> ownership = () -> group.assignment().partitions();
        this.meters = new ConsumerMeters(
                deployment.meters(), name, () -> backlog().events() + held().events(), () -> held().streams());
        var delivery = new Delivery(definition, scheduler.clock(), meters);
        ConsumerLease lease = store.isShared()
                ? new ConsumerLease(
                        name, store.catalog(), LEASE_PREFIX + storage, group, scheduler.clock(), this::review)
                : null;
        Supplier<Pace> orders = () -> lease == null || lease.isHeld() ? pace() : Pace.PAUSED;
        var follower =
                new Follower(log, new ConsumerWork(delivery, holds, checkpoints, log), ownership, orders, scheduler);
        var retries = new Retries(delivery, holds, log, ownership, orders);
        // One task does both, so that the handler is never called by two threads at once.
        Task both = () -> Collections.min(List.of(follower.step(), retries.step()));
        this.following = new Following(follower, scheduler.start("Consumer " + name, both), group).wokenBy(log);
        this.leasing =
                lease == null ? null : new Leasing(lease, scheduler.start("The lease of consumer " + name, lease));
    }

    public ConsumerStatus status() {
        // In this order, since a hold is stored before the checkpoint passes its event.
        Backlog backlog = backlog();
        HeldStreams held = held();
        Pace pace = pace();
        return new ConsumerStatus(
                name,
                backlog.events() + held.events(),
                Collections.max(
                        List.of(backlog.age(), held.age(deployment.clock().instant()))),
                pace.paused(),
                pace.perSecond(),
                following
                        .failure()
                        .or(() -> Optional.ofNullable(leasing).flatMap(own -> own.renewing.failure()))
                        .or(held::describe)
                        .orElse(null));
    }

    /** Returns the events that have failed and hold their streams back, up to a limit. */
    public List<Problem> problems(int limit) {
        return holds.scan(PartitionSet.ALL, null, Limits.checkPageItems(limit), Limits.PAGE_BYTES).stream()
                .map(document -> Hold.of(document).toProblem())
                .toList();
    }

    /** Stops it on every member: no event appended after this returns is handled until it is resumed. */
    public void pause() {
        order(pace -> new Pace(true, pace.perSecond()));
    }

    public void resume() {
        order(pace -> new Pace(false, pace.perSecond()));
    }

    /** Limits it to so many events a second for the whole cluster, retries aside. */
    public void throttle(double perSecond) {
        order(pace -> new Pace(pace.paused(), Pace.checkRate(perSecond)));
    }

    public void unthrottle() {
        order(pace -> new Pace(pace.paused(), null));
    }

    /** Finishes the events in hand, and leaves this member's share to the others. */
    @Override
    public void close() {
        if (isClosed.getAndSet(true)) {
            return;
        }
        following.close();
        group.close();
        meters.close();
        if (leasing != null) {
            leasing.renewing.close();
            releaseLease(leasing);
        }
        onClose.accept(this);
    }

    private static void releaseLease(Leasing leasing) {
        try {
            if (leasing.renewing.failure().isEmpty()) {
                leasing.lease.release();
            }
        } catch (MillraceException storeIsDown) {
            // The lease then passes on by silence.
        }
    }

    private Backlog backlog() {
        return Backlog.after(checkpoints.read().lowest(PartitionSet.ALL).position(), log, deployment.clock());
    }

    private HeldStreams held() {
        return HeldStreams.in(holds);
    }

    private void review() {
        following.review();
    }

    private Pace pace() {
        return paces.get(storage, Pace.FREE, null).value();
    }

    private void order(UnaryOperator<Pace> change) {
        Records.Read<Pace> seen;
        do {
            seen = paces.get(storage, Pace.FREE, null);
        } while (paces.replace(storage, seen, change.apply(seen.value())).isEmpty());
        review();
    }
}

package dev.millrace.internal.consumer;

import dev.millrace.backend.Deployment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.follower.Backlog;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Follower;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.follower.RunningFollower;
import dev.millrace.internal.follower.TailWatch;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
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

/** This member's share of a consumer: a follower for new events, and the retries of the streams that are held. */
public final class RunningConsumer implements EventConsumer {
    private static final String PREFIX = "consumer.";
    private static final String LEASE_PREFIX = "lease/";

    private final String name;
    private final String storage;
    private final LogReader log;
    private final TailWatch watch;
    private final CatalogRecord<Pace> pace;
    private final Deployment deployment;
    private final DocumentTable holds;
    private final Checkpoints checkpoints;
    private final Group group;
    private final RunningFollower following;
    private final @Nullable Leasing leasing;
    private final ConsumerMeters meters;
    private final Consumer<RunningConsumer> onClose;

    private final AtomicBoolean isClosed = new AtomicBoolean();

    private record Leasing(ConsumerLease lease, Scheduler.Running renewing) {}

    public RunningConsumer(
            ConsumerDefinition definition,
            LogTail tail,
            DocumentStore store,
            Groups groups,
            Scheduler scheduler,
            Deployment deployment,
            Consumer<RunningConsumer> onClose) {
        this.onClose = onClose;
        this.name = definition.name();
        this.storage = PREFIX + name.toLowerCase(Locale.ROOT);
        this.log = tail.log();
        this.pace = new CatalogRecord<>(new Records<>(store.catalog(), new PaceFormat()), storage, Pace.FREE);
        this.deployment = deployment;
        this.watch = tail.watch(definition.filter(), () -> {});
        this.holds = store.table(storage);
        this.checkpoints = new Checkpoints(store.catalog(), log, storage);
        checkpoints.beginAt(definition.startsAtHead() ? Checkpoint.at(log, Position.END) : Checkpoint.START);
        checkpoints.readChecked();
        this.group = groups.join("millrace." + storage);
        Supplier<PartitionSet> ownership = () -> group.assignment().partitions();
        this.meters = new ConsumerMeters(
                deployment.meters(), name, () -> backlog().events() + held().events(), () -> held().streams());
        var delivery = new HandlerInvoker(definition, scheduler.clock(), meters);
        ConsumerLease lease = store.isShared()
                ? new ConsumerLease(
                        name, store.catalog(), LEASE_PREFIX + storage, group, scheduler.clock(), this::review)
                : null;
        Supplier<Pace> paces = () -> lease == null || lease.isHeld() ? pace.read() : Pace.PAUSED;
        var follower =
                new Follower(tail, new ConsumerWork(delivery, holds, checkpoints, log), ownership, paces, scheduler);
        var retries = new HoldRetries(delivery, holds, log, ownership, paces);
        var reviewing = new PeriodicReview(follower, scheduler.clock());
        // One task does both, so that the handler is never called by two threads at once.
        Task both = () -> Collections.min(List.of(reviewing.step(), retries.step()));
        this.following = new RunningFollower(follower, scheduler.start("Consumer " + name, both), group);
        this.leasing =
                lease == null ? null : new Leasing(lease, scheduler.start("The lease of consumer " + name, lease));
    }

    @Override
    public ConsumerStatus status() {
        // In this order, since a hold is stored before the checkpoint passes its event.
        Backlog backlog = backlog();
        HeldStreams held = held();
        Pace now = pace.read();
        return new ConsumerStatus(
                name,
                backlog.events() + held.events(),
                Collections.max(
                        List.of(backlog.age(), held.age(deployment.clock().instant()))),
                now.paused(),
                now.perSecond(),
                following
                        .failure()
                        .or(() -> Optional.ofNullable(leasing).flatMap(own -> own.renewing.failure()))
                        .map(TaskFailure::message)
                        .or(held::describe)
                        .orElse(null));
    }

    @Override
    public List<Problem> problems(int limit) {
        return holds.scan(PartitionSet.ALL, null, Limits.checkPageItems(limit), Limits.PAGE_BYTES).stream()
                .map(document -> StreamHold.of(document).toProblem())
                .toList();
    }

    @Override
    public void pause() {
        change(old -> new Pace(true, old.perSecond()));
    }

    @Override
    public void resume() {
        change(old -> new Pace(false, old.perSecond()));
    }

    @Override
    public void throttle(double perSecond) {
        change(old -> new Pace(old.paused(), Pace.checkRate(perSecond)));
    }

    @Override
    public void unthrottle() {
        change(old -> new Pace(old.paused(), null));
    }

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
            // The lease then expires by itself.
        }
    }

    private Backlog backlog() {
        return Backlog.after(checkpoints.read().lowest(PartitionSet.ALL).position(), watch, log, deployment.clock());
    }

    private HeldStreams held() {
        return HeldStreams.in(holds);
    }

    private void review() {
        following.review();
    }

    private void change(UnaryOperator<Pace> change) {
        pace.update(change);
        review();
    }
}

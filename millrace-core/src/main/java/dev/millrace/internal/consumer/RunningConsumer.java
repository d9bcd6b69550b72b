package dev.millrace.internal.consumer;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.follower.RunningFollower;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.log.Position;
import dev.millrace.view.Problem;
import dev.millrace.view.Problems;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This member's share of a consumer: its task, its place in the group, its lease and its meters. */
final class RunningConsumer implements EventConsumer, ConsumerOperator.Local {
    private final ConsumerOperator operator;
    private final FilterClaim claim;
    private final HandlerInvoker invoker;
    private final Group group;
    private final ConsumerTask task;
    private final RunningFollower following;
    private final @Nullable Leasing leasing;
    private final ConsumerMeters meters;
    private final Consumer<EventConsumer> onClose;
    private final AtomicBoolean isClosed = new AtomicBoolean();

    private record Leasing(ConsumerLease lease, Scheduler.Running renewing) {}

    RunningConsumer(
            BoundConsumer consumer,
            ConsumerOperator operator,
            LogTail tail,
            Groups groups,
            Scheduler scheduler,
            MeterRegistry registry,
            Consumer<EventConsumer> onClose) {
        String name = consumer.name();
        ConsumerStorage storage = operator.storage();
        this.operator = operator;
        this.onClose = onClose;
        this.claim = new FilterClaim(consumer, storage, groups, scheduler.clock());
        storage.run(claim.atStart()).checkpoints().readChecked();
        storage.sweep();

        this.group = groups.join(storage.groupOf(consumer.filter()));
        this.meters = new ConsumerMeters(registry, name, operator::statusIfAny, operator.calls()::overdue);
        this.invoker = new HandlerInvoker(consumer, tail.log(), operator.calls(), scheduler, meters, run -> {
            ConsumerEntry known = storage.record().cached();
            return !isClosed.get() && !known.pace().paused() && known.run().equals(run.id());
        });
        ConsumerLease lease = storage.isShared()
                ? new ConsumerLease(
                        name,
                        storage.leaseOf(consumer.filter(), scheduler.clock()),
                        group,
                        scheduler.clock(),
                        this::review)
                : null;
        this.task = new ConsumerTask(
                operator,
                claim,
                invoker,
                tail,
                () -> group.assignment().partitions(),
                () -> lease == null || lease.isHeld(),
                scheduler);
        this.following = new RunningFollower(task.follower(), scheduler.start("Consumer " + name, task), group);
        this.leasing =
                lease == null ? null : new Leasing(lease, scheduler.start("The lease of consumer " + name, lease));
        operator.setLocal(this);
    }

    @Override
    public void review() {
        task.review();
        following.review();
    }

    @Override
    public Optional<String> waitingFor() {
        if (invoker.isOutOfThreads()) {
            return Optional.of(
                    operator.calls().overdue()
                            + " calls of the handler are past their time limit, so this member handles nothing until one returns; give what the handler calls a time-out");
        }
        return following
                .failure()
                .or(() -> Optional.ofNullable(leasing).flatMap(own -> own.renewing.failure()))
                .map(TaskFailure::message)
                .or(claim::waitingFor);
    }

    @Override
    public ConsumerStatus status() {
        return operator.status();
    }

    @Override
    public Problems problems(@Nullable String cursor, int limit) {
        return operator.problems(cursor, limit);
    }

    @Override
    public void awaitCaughtUp(Duration patience) {
        operator.awaitCaughtUp(patience);
    }

    @Override
    public void pause() {
        operator.pause();
    }

    @Override
    public void resume() {
        operator.resume();
    }

    @Override
    public void throttle(double perSecond) {
        operator.throttle(perSecond);
    }

    @Override
    public void unthrottle() {
        operator.unthrottle();
    }

    @Override
    public void reset(Position after) {
        operator.reset(after);
    }

    @Override
    public void skip(String stream) {
        operator.skip(stream);
    }

    @Override
    public void skip(Problem problem) {
        operator.skip(problem);
    }

    @Override
    public void drop() {
        operator.drop();
    }

    @Override
    public void close() {
        if (isClosed.getAndSet(true)) {
            return;
        }
        if (operator.calls().isOnThisThread()) {
            // The task waits for this very call.
            following.stop();
        } else {
            following.close();
        }
        operator.setLocal(null);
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
}

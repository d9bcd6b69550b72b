package dev.millrace.internal.consumer;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.Follower;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member's work on a consumer: the follower of new events and the retries of held streams, in turn, on the run that
 * the record names. Each second it looks for what nothing wakes it for, such as another member's resume or reset.
 */
final class ConsumerTask implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerTask.class);
    private static final Duration REVIEW_INTERVAL = Duration.ofSeconds(1);

    private final ConsumerOperator operator;
    private final ConsumerStorage storage;
    private final FilterClaim claim;
    private final HandlerInvoker invoker;
    private final Supplier<PartitionSet> ownership;
    private final BooleanSupplier holdsLease;
    private final Executor listeners;
    private final Follower follower;
    private volatile boolean mustReview = true;
    private Instant reviewedAt = Instant.EPOCH;
    private String seenRun;
    /** Null while this member's filter is not in force. */
    private @Nullable Working working;
    /** The position that the listener waits for; null once it has been told. */
    private @Nullable Position backlogEnd;

    private record Working(Run run, HoldRetries retries) {}

    ConsumerTask(
            ConsumerOperator operator,
            FilterClaim claim,
            HandlerInvoker invoker,
            LogTail tail,
            Supplier<PartitionSet> ownership,
            BooleanSupplier holdsLease,
            Scheduler scheduler) {
        this.operator = operator;
        this.storage = operator.storage();
        this.claim = claim;
        this.invoker = invoker;
        this.ownership = ownership;
        this.holdsLease = holdsLease;
        this.listeners =
                scheduler.workers("listener of consumer " + invoker.consumer().name());
        this.seenRun = storage.record().cached().run();
        this.follower = new Follower(
                tail,
                new ConsumerWork(
                        invoker,
                        () -> requireNonNull(working).run,
                        () -> storage.record().cached().since(),
                        tail.log()),
                ownership,
                this::pace,
                scheduler);
    }

    Follower follower() {
        return follower;
    }

    /** Makes the next step begin by reading the record. */
    void review() {
        mustReview = true;
    }

    @Override
    public Duration step() {
        Instant now = invoker.now();
        if (mustReview
                || Duration.between(reviewedAt, now).abs().compareTo(REVIEW_INTERVAL) >= 0
                || !storage.record().cached().run().equals(seenRun)) {
            mustReview = false;
            reviewedAt = now;
            follow(claim.review());
        }
        Working present = working;
        if (present == null || invoker.isOutOfThreads()) {
            return REVIEW_INTERVAL;
        }
        try {
            Duration following = follower.step();
            Duration retrying = invoker.isOutOfThreads() ? REVIEW_INTERVAL : present.retries.step();
            tellIfCaughtUp(present.run);
            return Collections.min(List.of(following, retrying, REVIEW_INTERVAL));
        } catch (MillraceException e) {
            // A run that has ended is deleted under whoever still works on it.
            if (storage.record().read().run().equals(present.run.id())) {
                throw e;
            }
            return Duration.ZERO;
        }
    }

    private void follow(ConsumerEntry entry) {
        if (!entry.run().equals(seenRun)) {
            working = null;
            storage.sweep();
            seenRun = entry.run();
        }
        if (!entry.isRunBy(invoker.consumer())) {
            working = null;
        } else if (working == null) {
            Run run = storage.run(entry);
            backlogEnd = invoker.consumer().definition().onCaughtUp() == null
                    ? null
                    : storage.log().head();
            working = new Working(run, new HoldRetries(invoker, run, storage.log(), ownership, this::pace));
        }
        follower.review();
    }

    private Pace pace() {
        if (!holdsLease.getAsBoolean()) {
            return Pace.PAUSED;
        }
        ConsumerEntry entry = storage.record().read();
        return entry.run().equals(seenRun) ? entry.pace() : Pace.PAUSED;
    }

    private void tellIfCaughtUp(Run run) {
        if (backlogEnd != null && operator.hasHandled(run, invoker.consumer().filter(), backlogEnd)) {
            backlogEnd = null;
            listeners.execute(() -> {
                try {
                    requireNonNull(invoker.consumer().definition().onCaughtUp()).run();
                } catch (RuntimeException e) {
                    LOG.warn(
                            "The listener for consumer {} having caught up failed",
                            invoker.consumer().name(),
                            e);
                }
            });
        }
    }
}

package dev.millrace.internal.consumer;

import dev.millrace.cluster.Groups;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when this member's filter comes into force. Only members with the filter in force work, so that during a
 * rolling deploy no narrower one passes events that the others want. A filter that adds events takes over at once. One
 * that only leaves some out, or is an earlier one that would, waits until no member runs the other. For one thread.
 */
final class FilterClaim {
    private static final Logger LOG = LoggerFactory.getLogger(FilterClaim.class);

    private final BoundConsumer consumer;
    private final ConsumerStorage storage;
    private final FilterChange change;
    private final Groups groups;
    private final InstantSource clock;
    private @Nullable Rival rival;
    /** Checkpoints only rise, so a refusal stands for as long as its run does. */
    private @Nullable String refusedRun;

    private volatile @Nullable String waitingFor;

    /** The filter in force, and the lease by which its members show that they run. */
    private record Rival(String run, Lease lease) {}

    FilterClaim(BoundConsumer consumer, ConsumerStorage storage, Groups groups, InstantSource clock) {
        this.consumer = consumer;
        this.storage = storage;
        this.change = new FilterChange(consumer, storage);
        this.groups = groups;
        this.clock = clock;
    }

    /** Stores the consumer if it is new, and returns its record. It throws what makes a start impossible. */
    ConsumerEntry atStart() {
        return storage.attempt(seen -> storage.exists(seen)
                ? claim(seen, true)
                : change.create(
                        seen,
                        consumer.definition().startsAtHead()
                                ? Checkpoint.at(storage.log(), Position.END)
                                : Checkpoint.START));
    }

    /** Returns the present record, after taking over if the time for that has come. */
    ConsumerEntry review() {
        return storage.attempt(seen -> {
            if (seen.isRunBy(consumer)) {
                waitingFor = null;
                return Optional.of(seen);
            } else if (seen.isDropped()) {
                return waitFor(
                        seen,
                        "consumer " + consumer.name()
                                + " has been dropped, and handles nothing until it is started again");
            } else if (seen.run().equals(refusedRun)) {
                return Optional.of(seen);
            }
            try {
                // A restore may have taken the record away.
                return storage.exists(seen) ? claim(seen, false) : change.create(seen, Checkpoint.START);
            } catch (MillraceException e) {
                if (e.code() != Code.DEFINITION_CONFLICT) {
                    throw e;
                }
                refusedRun = seen.run();
                return waitFor(seen, e.getMessage());
            }
        });
    }

    /** Returns why this member does not work, if its filter is not in force. */
    Optional<String> waitingFor() {
        return Optional.ofNullable(waitingFor);
    }

    private Optional<ConsumerEntry> claim(ConsumerEntry seen, boolean isStart) {
        if (!Objects.equals(seen.keyTag(), consumer.definition().keyTag())) {
            throw Code.DEFINITION_CONFLICT.failure("consumer " + consumer.name() + " is keyed by "
                    + (seen.keyTag() == null ? "stream" : "the tag " + seen.keyTag())
                    + ", and its checkpoints fit no other key; give this one a new name, or drop the old one first");
        }
        Filter inForce = seen.filter();
        if (inForce != null
                && !seen.isRunBy(consumer)
                && !outranks(inForce, seen)
                && isRunning(inForce, seen, isStart)) {
            return waitFor(
                    seen,
                    "consumer " + consumer.name()
                            + " is run by members with a wider or newer filter, and this one takes over once they have stopped");
        }
        waitingFor = null;
        return inForce == null ? change.adopt(seen) : seen.isRunBy(consumer) ? Optional.of(seen) : change.replace(seen);
    }

    private boolean outranks(Filter inForce, ConsumerEntry seen) {
        Filter own = consumer.filter();
        return !FilterHistory.covers(inForce, own)
                && (FilterHistory.covers(own, inForce) || !seen.superseded().contains(ConsumerFormat.idOf(own)));
    }

    /** A member that has waited goes on waiting through a short gap, as when the other filter's only member restarts. */
    private boolean isRunning(Filter inForce, ConsumerEntry seen, boolean isStart) {
        if (!storage.isShared()) {
            return false;
        }
        if (rival == null || !rival.run.equals(seen.run())) {
            rival = new Rival(seen.run(), storage.leaseOf(inForce, clock));
        }
        boolean hasStopped = isStart ? rival.lease.isReleased() : rival.lease.isSilent();
        boolean isRunning = !hasStopped
                || !groups.assignment(storage.groupOf(inForce)).owners().isEmpty();
        if (!isRunning) {
            rival.lease.releaseIfSilent();
        }
        return isRunning;
    }

    private Optional<ConsumerEntry> waitFor(ConsumerEntry seen, String reason) {
        if (!reason.equals(waitingFor)) {
            LOG.warn("The {}", reason);
        }
        waitingFor = reason;
        return Optional.of(seen);
    }
}

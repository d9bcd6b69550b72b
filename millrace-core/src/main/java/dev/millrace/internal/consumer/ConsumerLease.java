package dev.millrace.internal.consumer;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Member;
import dev.millrace.failure.Code;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lets only one cluster run a consumer, where several processes share the document store without being members of one:
 * the old and the new one in a deploy, or replicas that were given no {@code cluster}. Each would handle every event. One
 * member holds the lease for all the members of its consumer's group.
 */
final class ConsumerLease implements Task {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    /** Well within the silence after which another process takes over. */
    private static final Duration VALIDITY = Lease.SILENCE.dividedBy(2);

    private final String consumer;
    private final Lease lease;
    private final Group group;
    private final InstantSource clock;
    private final Runnable onGain;
    private String lastHolder = "";
    private volatile Instant validUntil = Instant.MIN;

    ConsumerLease(String consumer, Lease lease, Group group, InstantSource clock, Runnable onGain) {
        this.consumer = consumer;
        this.lease = lease;
        this.group = group;
        this.clock = clock;
        this.onGain = onGain;
    }

    boolean isHeld() {
        return clock.instant().isBefore(validUntil);
    }

    @Override
    public Duration step() {
        Instant began = clock.instant();
        Assignment assignment = group.assignment();
        String self = assignment.self().id();
        Set<String> members =
                assignment.owners().keySet().stream().map(Member::id).collect(Collectors.toSet());
        // A holder that has left the group has died, or is beyond a split, where each side goes on by itself.
        String holder = lease.renew(self, other -> other.equals(lastHolder) && !members.contains(other));
        boolean isSelf = holder.equals(self);
        if (!isSelf && !members.contains(holder)) {
            validUntil = Instant.MIN;
            throw Code.UNAVAILABLE.failure(
                    "consumer " + consumer + ": a process that is not in this one's cluster runs it, and this one takes"
                            + " over once that has stopped; to share the work, join them with `cluster`");
        }
        lastHolder = isSelf ? lastHolder : holder;
        boolean wasHeld = isHeld();
        validUntil = began.plus(VALIDITY);
        if (!wasHeld) {
            onGain.run();
        }
        return INTERVAL;
    }

    void release() {
        lease.release();
    }
}

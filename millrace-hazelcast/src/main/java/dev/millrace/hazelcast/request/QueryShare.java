package dev.millrace.hazelcast.request;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.QueryClock;
import dev.millrace.internal.concurrent.ReadScope;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * The bounds of another member's share of a query, which travel with the request.
 *
 * @param limitNanos the query's time limit; 0 if it has none
 */
record QueryShare(UUID id, long limitNanos) {
    /** The shares that this process has been sent and has not finished, each with whether it was cancelled. */
    private static final Map<UUID, AtomicBoolean> UNFINISHED = new ConcurrentHashMap<>();

    /** Stops a share, and answers whether it was here. */
    record Cancel(UUID id) implements GridRequest<Boolean> {
        @Override
        public Boolean serve(MemberService member) {
            AtomicBoolean cancelled = UNFINISHED.get(id);
            if (cancelled != null) {
                cancelled.set(true);
            }
            return cancelled != null;
        }
    }

    static QueryShare of(QueryClock clock) {
        return new QueryShare(
                UUID.randomUUID(), clock.limit().orElse(Duration.ZERO).toNanos());
    }

    /** Does the share's work, and then sends its answer, within this member's own memory for reads. */
    void run(BooleanSupplier senderHasLeft, Runnable work, Runnable answer) {
        var cancelled = new AtomicBoolean();
        UNFINISHED.put(id, cancelled);
        try (var scope = ReadScope.open(ByteBudget.READS, () -> cancelled.get() || senderHasLeft.getAsBoolean())) {
            if (limitNanos > 0) {
                scope.clock().limitTo(Duration.ofNanos(limitNanos));
            }
            scope.clock().start();
            work.run();
            // Sending makes a copy of the tally.
            scope.memory().add(scope.memory().used());
            answer.run();
        } finally {
            UNFINISHED.remove(id);
        }
    }
}

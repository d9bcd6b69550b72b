package dev.millrace.internal.consumer;

import dev.millrace.internal.follower.Follower;
import dev.millrace.internal.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;

/** Steps a consumer's follower, and has it look each second for what nothing wakes it for, such as another member's resume. */
final class PeriodicReview implements Task {

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Follower follower;
    private final InstantSource clock;
    private Instant reviewedAt = Instant.EPOCH;

    PeriodicReview(Follower follower, InstantSource clock) {
        this.follower = follower;
        this.clock = clock;
    }

    @Override
    public Duration step() {
        Instant now = clock.instant();
        if (Duration.between(reviewedAt, now).abs().compareTo(INTERVAL) >= 0) {
            reviewedAt = now;
            follower.review();
        }
        return Collections.min(List.of(follower.step(), INTERVAL));
    }
}

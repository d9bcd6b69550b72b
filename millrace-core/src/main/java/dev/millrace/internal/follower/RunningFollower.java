package dev.millrace.internal.follower;

import dev.millrace.cluster.Group;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.task.Registration;
import java.util.Optional;

/** A follower that is running, and is woken by the events that it takes and by changes of ownership. */
public final class RunningFollower implements AutoCloseable {
    private final Follower follower;
    private final Scheduler.Running running;
    private final Registration ownership;

    public RunningFollower(Follower follower, Scheduler.Running running, Group group) {
        this.follower = follower;
        this.running = running;
        this.ownership = group.onChange(assignment -> review());
        follower.onMatch(running::wake);
        running.wake();
    }

    public void wake() {
        running.wake();
    }

    /** Makes it check its copy, read its pause and throttle settings again and save its place, at once. */
    public void review() {
        follower.review();
        running.wake();
    }

    /** As {@link #review}, but only once the batch under way has ended by itself. */
    public void reviewAfterBatch() {
        follower.reviewAfterBatch();
        running.wake();
    }

    /** Returns what it is waiting for, if its last step failed. */
    public Optional<TaskFailure> failure() {
        return running.failure();
    }

    public boolean isAtRest() {
        return !follower.isInStep();
    }

    /** Lets no further batch begin, and returns at once. */
    public void stop() {
        ownership.close();
        running.stop();
        follower.review();
    }

    /** Stops it, and waits for the batch under way. */
    @Override
    public void close() {
        stop();
        running.close();
    }
}

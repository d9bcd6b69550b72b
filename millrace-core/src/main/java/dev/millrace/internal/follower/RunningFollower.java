package dev.millrace.internal.follower;

import dev.millrace.cluster.Group;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.spi.log.LogReader;
import dev.millrace.task.Registration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A follower that is running, and is woken by appends and by changes of ownership. */
public final class RunningFollower implements AutoCloseable {
    private final Follower follower;
    private final Scheduler.Running running;
    private final List<Registration> registrations = new ArrayList<>();

    public RunningFollower(Follower follower, Scheduler.Running running, Group group) {
        this.follower = follower;
        this.running = running;
        registrations.add(group.onChange(assignment -> review()));
    }

    /** Makes appends wake it. A follower that trails another is better woken by that one. */
    public RunningFollower wokenBy(LogReader log) {
        registrations.add(log.onAppend(running::wake));
        running.wake();
        return this;
    }

    public void wake() {
        running.wake();
    }

    /** Makes it read its pause and throttle settings again at once. */
    public void review() {
        follower.review();
        running.wake();
    }

    /** Returns what it is waiting for, if its last step failed. */
    public Optional<TaskFailure> failure() {
        return running.failure();
    }

    /** Lets no further batch begin, and returns at once. */
    public void stop() {
        registrations.forEach(Registration::close);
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

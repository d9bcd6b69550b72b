package dev.millrace.acceptance.simulation;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.task.TaskFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;

/** A task that the world steps. */
final class SimulatedTask implements Scheduler.Running {
    private static final Duration AFTER_FAILURE = Duration.ofMillis(100);
    private static final Set<Code> EXPECTED = Set.of(Code.UNAVAILABLE, Code.INDEX_MISSING);

    private final Task task;
    private final InstantSource clock;
    private Instant due = Instant.MIN;
    private boolean woken;
    private boolean running;
    private boolean stopped;
    private TaskFailure failure;

    SimulatedTask(Task task, InstantSource clock) {
        this.task = task;
        this.clock = clock;
    }

    boolean isDue() {
        return !stopped
                && !running
                && ((woken && failure == null) || !clock.instant().isBefore(due));
    }

    void step() {
        running = true;
        woken = false;
        try {
            Duration rest = task.step();
            due = clock.instant().plusMillis(rest.toMillis());
            failure = null;
        } catch (MillraceException e) {
            if (!EXPECTED.contains(e.code())) {
                throw new AssertionError("a task failed for a reason that was not injected", e);
            }
            due = clock.instant().plus(AFTER_FAILURE);
            failure = TaskFailure.of(e);
        } finally {
            running = false;
        }
    }

    @Override
    public void wake() {
        woken = true;
    }

    @Override
    public Optional<TaskFailure> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        stop();
    }
}

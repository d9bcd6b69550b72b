package dev.millrace.internal.task;

import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Steps one task on a thread of its own, which nothing that is thrown can end. It is never interrupted, since that would
 * close the files of embedded stores.
 */
final class TaskThread implements Scheduler.Running {
    private static final Backoff RETRIES = Backoff.ofMillis(50, 2_000);
    private static final Duration DRAIN = Duration.ofSeconds(20);

    static {
        // Loads now what a thread needs once memory has run out.
        LockSupport.parkNanos(0);
    }

    private final String name;
    private final Task task;
    private final Thread thread;
    private final Signal woken = new Signal();
    private final Signal stopped = new Signal();
    private final Outages outages = Outages.SHARED;
    private final TaskFailure undescribed;
    private int failures;
    private volatile @Nullable TaskFailure failure;

    private TaskThread(String name, Task task) {
        this.name = name;
        this.task = task;
        this.thread = DeepStack.thread(name, this::run);
        this.undescribed =
                new TaskFailure(name + " failed, and could not say why; the process may be out of memory", null);
    }

    static TaskThread start(String name, Task task) {
        var running = new TaskThread(name, task);
        running.thread.start();
        return running;
    }

    @Override
    public void wake() {
        woken.raise();
    }

    @Override
    public Optional<TaskFailure> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public void stop() {
        stopped.raise();
        woken.raise();
    }

    @Override
    public void close() {
        stop();
        try {
            if (Thread.currentThread() != thread) {
                thread.join(DRAIN.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (stopped.count() == 0) {
            try {
                stepAndRest();
            } catch (Throwable whileFailing) {
                // Reporting a failure takes memory, which may be what is lacking. Nothing here takes any.
                LockSupport.parkNanos(RETRIES.nanosAfter(failures));
            }
        }
        outages.stopped(this);
    }

    private void stepAndRest() {
        long seen = woken.count();
        try {
            // A stop wakes too, and one that came before the count was read would be slept through.
            if (stopped.count() == 0) {
                Duration rest = task.step();
                recovered();
                woken.awaitChange(seen, rest);
            }
        } catch (Throwable e) {
            // Users' code may have set the flag, which would turn every rest into a failure.
            Thread.interrupted();
            int earlier = failures++;
            failed(e);
            stopped.awaitChange(0, RETRIES.after(earlier));
        }
    }

    private void recovered() {
        failures = 0;
        if (failure != null) {
            outages.recovered(this);
            failure = null;
        }
    }

    private void failed(Throwable cause) {
        if (failure == null) {
            failure = undescribed;
        }
        failure = TaskFailure.of(cause);
        if (stopped.count() == 0) {
            outages.failed(this, name, cause);
        }
    }
}

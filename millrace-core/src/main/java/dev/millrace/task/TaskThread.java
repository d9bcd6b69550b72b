package dev.millrace.task;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Steps one task on a thread of its own, which nothing that is thrown can end. It is never interrupted, since that would
 * close the files of embedded stores.
 */
final class TaskThread implements Scheduler.Running {
    private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(50).toNanos();
    private static final long LONGEST_PAUSE_NANOS = Duration.ofSeconds(2).toNanos();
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
    private final String undescribed;
    private long pauseNanos;
    private volatile @Nullable String failure;

    private TaskThread(String name, Task task) {
        this.name = name;
        this.task = task;
        this.thread = DeepStack.thread(name, this::run);
        this.undescribed = name + " failed, and could not say why; the process may be out of memory";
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
    public Optional<String> failure() {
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
                LockSupport.parkNanos(pauseNanos);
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
            pauseNanos = Math.min(Math.max(FIRST_PAUSE_NANOS, 2 * pauseNanos), LONGEST_PAUSE_NANOS);
            failed(e);
            stopped.awaitChange(0, Duration.ofNanos(pauseNanos));
        }
    }

    private void recovered() {
        pauseNanos = 0;
        if (failure != null) {
            outages.recovered(this);
            failure = null;
        }
    }

    private void failed(Throwable cause) {
        if (failure == null) {
            failure = undescribed;
        }
        failure = Outages.describe(cause);
        if (stopped.count() == 0) {
            outages.failed(this, name, cause);
        }
    }
}

package dev.millrace.internal.task;

import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Steps one task on a thread of its own, which nothing that is thrown can end. A task that rests for long gives its thread up,
 * and gets a new one when it is due.
 *
 * <p> It is never interrupted, since that would
 * close the files of embedded stores.
 */
final class TaskThread implements Scheduler.Running {
    private static final Backoff RETRIES = Backoff.ofMillis(50, 2_000);
    private static final Duration LINGER = Duration.ofSeconds(3);
    private static final ScheduledThreadPoolExecutor ALARMS =
            new ScheduledThreadPoolExecutor(1, Daemons.named("alarms"));
    private static final Duration DRAIN = Duration.ofSeconds(20);

    static {
        // Loads now what a thread needs once memory has run out.
        LockSupport.parkNanos(0);
        ALARMS.setRemoveOnCancelPolicy(true);
        ALARMS.setKeepAliveTime(LINGER.toSeconds(), TimeUnit.SECONDS);
        ALARMS.allowCoreThreadTimeOut(true);
    }

    private final String name;
    private final Task task;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Signal woken = new Signal();
    private final Signal stopped = new Signal();
    private final Outages outages = Outages.SHARED;
    private final TaskFailure undescribed;
    private int failures;
    private volatile @Nullable Thread thread;

    /** Set exactly while the task rests without a thread. */
    private @Nullable Future<?> alarm;

    private volatile @Nullable TaskFailure failure;

    private TaskThread(String name, Task task) {
        this.name = name;
        this.task = task;

        this.undescribed =
                new TaskFailure(name + " failed, and could not say why; the process may be out of memory", null);
    }

    static TaskThread start(String name, Task task) {
        var running = new TaskThread(name, task);
        running.startThread();
        return running;
    }

    @Override
    public synchronized void wake() {
        woken.raise();
        if (alarm != null && stopped.count() == 0) {
            startThread();
            alarm.cancel(false);
            alarm = null;
        }
    }

    @Override
    public Optional<TaskFailure> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public synchronized void stop() {
        stopped.raise();
        woken.raise();
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    @Override
    public void close() {
        stop();
        try {
            Thread last = thread;
            if (last != null && Thread.currentThread() != last) {
                last.join(DRAIN.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void startThread() {
        Thread next = DeepStack.thread(name, this::run);
        next.setContextClassLoader(loader);
        thread = next;
        next.start();
    }

    private void run() {
        while (stopped.count() == 0) {
            try {
                if (!stepAndRest()) {
                    return;
                }
            } catch (Throwable whileFailing) {
                // Reporting a failure takes memory, which may be what is lacking. Nothing here takes any.
                LockSupport.parkNanos(RETRIES.nanosAfter(failures));
            }
        }
        outages.stopped(this);
    }

    /** Returns whether the thread is still needed after a rest. */
    private boolean rest(long seen, Duration rest) {
        if (rest.compareTo(LINGER) <= 0) {
            woken.awaitChange(seen, rest);
            return true;
        }
        woken.awaitChange(seen, LINGER);
        synchronized (this) {
            if (woken.count() == seen) {
                alarm = ALARMS.schedule(this::wake, rest.minus(LINGER).toNanos(), TimeUnit.NANOSECONDS);
            }
            return alarm == null;
        }
    }

    private boolean stepAndRest() {
        long seen = woken.count();
        try {
            // A stop wakes too, and one that came before the count was read would be slept through.
            if (stopped.count() == 0) {
                Duration rest = task.step();
                recovered();
                return rest(seen, rest);
            }
        } catch (Throwable e) {
            // Users' code may have set the flag, which would turn every rest into a failure.
            Thread.interrupted();
            int earlier = failures++;
            failed(e);
            stopped.awaitChange(0, RETRIES.after(earlier));
        }
        return true;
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

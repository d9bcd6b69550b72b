package dev.millrace.task;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Steps one task on a thread of its own. It is never interrupted, since that would close the files of embedded stores. */
final class TaskThread implements Scheduler.Running {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration DRAIN = Duration.ofSeconds(20);

    /** Ample for honest recursion in a fold; endless recursion still overflows within milliseconds. */
    private static final long STACK_BYTES = 16L << 20;

    private final String name;
    private final Task task;
    private final Thread thread;
    private final Signal woken = new Signal();
    private final Signal stopped = new Signal();
    private volatile @Nullable String failure;

    private TaskThread(String name, Task task) {
        this.name = name;
        this.task = task;
        this.thread = Daemons.named(name, STACK_BYTES).newThread(this::run);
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
        Duration pause = FIRST_PAUSE;
        for (long seen = woken.count(); stopped.count() == 0; seen = woken.count()) {
            try {
                Duration rest = task.step();
                recovered();
                pause = FIRST_PAUSE;
                woken.awaitChange(seen, rest);
            } catch (RuntimeException | Error e) {
                failed(e);
                // Users' code may have set the flag, which would turn every rest into a failure.
                Thread.interrupted();
                stopped.awaitChange(0, pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        }
        Outages.SHARED.stopped(this);
    }

    private void recovered() {
        if (failure != null) {
            failure = null;
            Outages.SHARED.recovered(this);
        }
    }

    private void failed(Throwable cause) {
        failure = Outages.describe(cause);
        if (stopped.count() == 0) {
            Outages.SHARED.failed(this, name, cause);
        }
    }
}

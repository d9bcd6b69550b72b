package dev.millrace.internal.task;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Gives each task a daemon thread. Errands share a few more, which end when they have been idle for a minute. */
enum ThreadScheduler implements Scheduler {
    INSTANCE;

    private static final Executor ERRANDS = Executors.newCachedThreadPool(Daemons.named("errand"));

    @Override
    public Running start(String name, Task task) {
        return TaskThread.start(name, task);
    }

    @Override
    public Executor errands() {
        return ERRANDS;
    }
}

package dev.millrace.internal.task;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Gives each task a daemon thread. Errands share a few more, which end when they have been idle for a minute. */
enum ThreadScheduler implements Scheduler {
    INSTANCE;

    private static final int WORKER_IDLE_SECONDS = 3;
    private static final Executor ERRANDS = Executors.newCachedThreadPool(Daemons.named("errand"));

    @Override
    public Running start(String name, Task task) {
        return TaskThread.start(name, task);
    }

    @Override
    public Executor errands() {
        return ERRANDS;
    }

    /** The caller bounds their number. They end by themselves when idle, so nothing has to interrupt them. */
    @Override
    public Executor workers(String name) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, WORKER_IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> {
                    Thread thread = DeepStack.thread(name, work);
                    thread.setContextClassLoader(loader);
                    return thread;
                });
    }
}

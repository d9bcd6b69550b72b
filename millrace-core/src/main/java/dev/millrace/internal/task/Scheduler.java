package dev.millrace.internal.task;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Runs tasks. */
public interface Scheduler {
    /** Returns a scheduler that gives each task a daemon thread. */
    static Scheduler threads() {
        return ThreadScheduler.INSTANCE;
    }

    /**
     * Starts stepping a task.
     *
     * @param name what the log calls the task when it begins to fail and when it works again
     */
    Running start(String name, Task task);

    /** Returns the time by which tasks wait, retry and throttle. It always moves, whatever clock dates the events. */
    default InstantSource clock() {
        return InstantSource.system();
    }

    /** Returns where a step may have something done while it goes on with its own work; by default, in place. */
    default Executor errands() {
        return Runnable::run;
    }

    /** Returns where a step has the application's code run, so that it can stop waiting for it; by default, in place. */
    default Executor workers(String name) {
        return Runnable::run;
    }

    /** Returns how long a caller may block for something that tasks do. Tasks that run on its own thread allow no time. */
    default Duration patience(Duration wanted) {
        return wanted;
    }

    /** A task that has been started. */
    interface Running extends AutoCloseable {
        /** Ends the present or next rest, unless that rest follows a failure. */
        void wake();

        /** Returns why the last step failed, if it did. */
        Optional<TaskFailure> failure();

        /** Lets no further step begin, and returns at once. */
        void stop();

        /** Stops the task, and waits a bounded time for the step under way. */
        @Override
        void close();
    }
}

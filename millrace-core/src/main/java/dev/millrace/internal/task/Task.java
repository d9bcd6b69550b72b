package dev.millrace.internal.task;

import java.time.Duration;

/** Background work, done one bounded step at a time. Steps of one task never overlap. */
@FunctionalInterface
public interface Task {
    /**
     * Does one step. A step that throws is tried again without end, after a growing pause.
     *
     * @return how long to rest unless woken; zero if there is more to do
     */
    Duration step();
}

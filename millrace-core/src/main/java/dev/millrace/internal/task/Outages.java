package dev.millrace.internal.task;

import dev.millrace.failure.MillraceException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs once that something has begun to fail, and once that it works again, however many tasks wait for it. There is one
 * for the process, as there is one log.
 */
final class Outages {
    static final Outages SHARED = new Outages(LoggerFactory.getLogger(Outages.class));

    private final Logger log;

    /** What each failing task waits for: a service, or else its own work. */
    private final Map<Object, String> subjects = new HashMap<>();

    Outages(Logger log) {
        this.log = log;
    }

    synchronized void failed(Object task, String name, Throwable failure) {
        TaskFailure cause = TaskFailure.of(failure);
        String subject = cause.service() == null ? name : cause.service().id();
        if (!subjects.containsValue(subject)) {
            log.warn(
                    "{}. Retrying until it works",
                    cause.service() == null ? name + ": " + cause.message() : cause.message(),
                    failure instanceof MillraceException ? null : failure);
        }
        // A task that now fails in another way has not shown that what it waited for works.
        subjects.put(task, subject);
    }

    synchronized void recovered(Object task) {
        release(subjects.remove(task));
    }

    /** A task that stops learns nothing of what it waited for. */
    synchronized void stopped(Object task) {
        subjects.remove(task);
    }

    private void release(@Nullable String subject) {
        if (subject != null && !subjects.containsValue(subject)) {
            log.info("{}: works again", subject);
        }
    }
}

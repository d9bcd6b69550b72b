package dev.millrace.internal.task;

import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import org.jspecify.annotations.Nullable;

/**
 * Why a task's last step failed.
 *
 * @param service the one that is down or full; null if the fault lies elsewhere
 */
public record TaskFailure(String message, @Nullable Service service) {
    public static TaskFailure of(Throwable cause) {
        return cause instanceof MillraceException known
                ? new TaskFailure(known.getMessage(), known.service().orElse(null))
                : new TaskFailure(cause.toString(), null);
    }
}

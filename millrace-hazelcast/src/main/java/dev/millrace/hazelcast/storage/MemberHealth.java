package dev.millrace.hazelcast.storage;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.OutOfMemoryErrorDispatcher;
import com.hazelcast.internal.util.ThreadUtil;
import java.util.Optional;

/**
 * Tracks whether this member can still be trusted. Hazelcast does not replace a thread that ran out of memory, and an
 * interrupted write leaves an entry and its indexes inconsistent. Only a restart fixes either.
 */
public final class MemberHealth {
    /** Hazelcast counts the errors on its own threads, for the whole process. */
    private final int errorsAtStart = OutOfMemoryErrorDispatcher.getOutOfMemoryErrorCount();

    private volatile boolean hasFailedWrite;
    private volatile boolean hasLostAThread;

    /** Catches the errors that end a member's threads before Hazelcast can count them. */
    public void watchThreadsOf(HazelcastInstance hazelcast) {
        String prefix = ThreadUtil.createThreadName(hazelcast.getName(), "");
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            Thread.UncaughtExceptionHandler usual = thread.getUncaughtExceptionHandler();
            if (usual != null && thread.getName().startsWith(prefix)) {
                thread.setUncaughtExceptionHandler((ended, error) -> {
                    if (error instanceof OutOfMemoryError) {
                        hasLostAThread = true;
                    }
                    usual.uncaughtException(ended, error);
                });
            }
        }
    }

    /** Notes that a write was cut short. It needs no memory. */
    void noteFailedWrite() {
        hasFailedWrite = true;
    }

    public boolean isSound() {
        return !hasFailedWrite && !hasRunOutOfMemory();
    }

    public Optional<String> failure() {
        if (isSound()) {
            return Optional.empty();
        }
        return Optional.of(
                hasRunOutOfMemory()
                        ? "the grid has stopped because it ran out of memory; restart the process with a larger heap"
                        : "the grid has stopped because a write to it was cut short; restart the process");
    }

    private boolean hasRunOutOfMemory() {
        return hasLostAThread || OutOfMemoryErrorDispatcher.getOutOfMemoryErrorCount() != errorsAtStart;
    }
}

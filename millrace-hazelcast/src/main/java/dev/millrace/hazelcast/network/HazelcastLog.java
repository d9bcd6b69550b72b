package dev.millrace.hazelcast.network;

import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import com.hazelcast.internal.partition.PartitionStateVersionMismatchException;
import com.hazelcast.logging.LogEvent;
import com.hazelcast.logging.LoggingService;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes Hazelcast's log to SLF4J, under the name {@code com.hazelcast}. Hazelcast logs a lot in normal operation, so its
 * INFO messages and its routine warnings become DEBUG messages.
 */
public final class HazelcastLog {
    private static final Logger LOG = LoggerFactory.getLogger("com.hazelcast");

    /** A member that is lost gets one warning of Millrace's own, instead of one for each connection and call. */
    private static final List<String> ROUTINE = List.of(
            "com.hazelcast.instance.impl.Node",
            "com.hazelcast.internal.cluster.impl.MembershipManager",
            "com.hazelcast.internal.server.tcp.",
            "com.hazelcast.internal.networking.",
            "com.hazelcast.spi.impl.operationservice.impl.Invocation",
            "com.hazelcast.spi.impl.operationexecutor.slowoperationdetector.",
            "com.hazelcast.cp.");

    private HazelcastLog() {}

    /** Loads Hazelcast without its advice to open the JDK's modules, which only features unused here profit from. */
    public static synchronized void prepare() {
        var adviser = java.util.logging.Logger.getLogger(HazelcastInstanceFactory.class.getName());
        Level level = adviser.getLevel();
        adviser.setLevel(Level.SEVERE);
        try {
            MethodHandles.lookup().ensureInitialized(HazelcastInstanceFactory.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Hazelcast's factory is not public", e);
        } finally {
            adviser.setLevel(level);
        }
        // The first factory made serves Hazelcast's static loggers ever after; a member's own would silence them.
        com.hazelcast.logging.Logger.newLoggerFactory("slf4j");
    }

    static void listenTo(LoggingService service) {
        service.addLogListener(LOG.isDebugEnabled() ? Level.INFO : Level.WARNING, HazelcastLog::pass);
    }

    private static void pass(LogEvent event) {
        LogRecord entry = event.getLogRecord();
        if (entry.getLevel().equals(Level.SEVERE)) {
            LOG.error(entry.getMessage(), entry.getThrown());
        } else if (entry.getLevel().equals(Level.WARNING) && !isRoutine(entry)) {
            LOG.warn(entry.getMessage(), entry.getThrown());
        } else {
            LOG.debug(entry.getMessage(), entry.getThrown());
        }
    }

    private static boolean isRoutine(LogRecord entry) {
        // The first migration to a new member often arrives before it has finished joining, and is then retried.
        return ROUTINE.stream().anyMatch(entry.getLoggerName()::startsWith)
                || (entry.getMessage() + entry.getThrown()).contains("before startup is completed")
                || entry.getThrown() instanceof PartitionStateVersionMismatchException;
    }
}

package dev.millrace.internal.log;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.command.SnapshotStore;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.spi.log.LogStore;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps snapshots in the log's own store, so that every process and site shares them, and they go back with it. */
public final class LogSnapshots implements SnapshotStore {

    private static final Logger LOG = LoggerFactory.getLogger(LogSnapshots.class);

    private final LogStore store;
    private final RedactedLog reader;
    private final Set<Class<?>> warnedOf = ConcurrentHashMap.newKeySet();

    public LogSnapshots(EventLog log) {
        this.store = log.store();
        this.reader = log.reader();
    }

    @Override
    public Optional<byte[]> read(String key) {
        return store.readSnapshot(key);
    }

    @Override
    public void save(String key, byte[] snapshot, long erasures) {
        try {
            Notices known = reader.notices();
            if (known.erasures() == erasures) {
                store.saveSnapshot(key, snapshot, known.mark());
            }
        } catch (MillraceException e) {
            LOG.debug("A snapshot was not saved: {}", e.getMessage());
        }
    }

    @Override
    public void refused(Class<?> type, String why) {
        if (warnedOf.add(type)) {
            LOG.warn("Entities of {} get no snapshots, and are folded from their first event: {}", type.getName(), why);
        }
    }
}

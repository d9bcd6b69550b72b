package dev.millrace.rocksdb;

import dev.millrace.log.Version;
import dev.millrace.spi.log.Removal;
import java.util.List;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** Deletes and blanks the embedded log's events, and gives their space back. For one thread at a time. */
final class RocksLogRemover {
    private static final long LEAST_COMPACTED_BYTES = 8 << 20;

    /** An event's keys and names, and the marks of their deletion. */
    private static final int EVENT_OVERHEAD_BYTES = 256;

    private long removedBytes;

    void remove(OpenRocks rocks, List<Removal> removals) throws RocksDBException {
        ColumnFamilyHandle events = rocks.family(LogKeys.EVENTS);
        try (var changes = new WriteBatch()) {
            for (Removal removal : removals) {
                byte[] position = LogKeys.number(removal.position().major());
                byte[] blank = removal.blank();
                if (blank == null) {
                    delete(changes, events, removal, position);
                } else if (rocks.db().get(events, position) != null) {
                    changes.put(events, position, LogKeys.eventValue(removal.version(), blank));
                }
                for (String tag : removal.tags()) {
                    changes.delete(LogKeys.posting(tag, removal.position().major()));
                }
                removedBytes += removal.size() + EVENT_OVERHEAD_BYTES;
            }
            rocks.commit(changes);
        }
    }

    /** RocksDB compacts only as it is written to. Waiting for half of the log to be dead keeps the cost in proportion. */
    void compactIfDue(OpenRocks rocks) throws RocksDBException {
        if (removedBytes >= LEAST_COMPACTED_BYTES && removedBytes >= rocks.storedBytes() / 2) {
            rocks.compact();
            removedBytes = 0;
        }
    }

    private static void delete(WriteBatch changes, ColumnFamilyHandle events, Removal removal, byte[] position)
            throws RocksDBException {
        var keys = new LogKeys(removal.stream());
        changes.delete(events, position);
        changes.delete(keys.id(removal.id()));
        if (removal.version().equals(Version.FIRST)) {
            changes.put(keys.version(0), LogKeys.number(0));
        } else {
            changes.delete(keys.version(removal.version().value()));
        }
    }
}

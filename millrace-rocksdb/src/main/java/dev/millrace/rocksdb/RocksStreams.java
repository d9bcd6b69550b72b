package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.log.Event;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Reads many of the embedded log's streams with one iterator. */
final class RocksStreams {
    private RocksStreams() {}

    static List<StreamId> list(OpenRocks rocks, long head, String prefix, String after, int limit)
            throws RocksDBException {
        // The log's own keys begin with 0.
        byte[] first = prefix.isEmpty() ? new byte[] {1} : prefix.getBytes(UTF_8);
        byte[] beyond = LogKeys.beyond(after);
        List<StreamId> streams = new ArrayList<>();
        try (RocksIterator keys = rocks.db().newIterator()) {
            keys.seek(Arrays.compareUnsigned(first, beyond) > 0 ? first : beyond);
            while (streams.size() < limit && keys.isValid()) {
                String stream = LogKeys.streamOf(keys.key());
                if (!stream.startsWith(prefix)) {
                    break;
                }
                if (LogKeys.number(keys.value()) <= head) {
                    streams.add(new StreamId(stream));
                }
                keys.seek(LogKeys.beyond(stream));
            }
            keys.status();
        }
        return streams;
    }

    /** Passes on the streams' last events, and returns the streams that were written to meanwhile, which it has left out. */
    static List<StreamId> readLast(OpenRocks rocks, long head, List<StreamId> streams, Consumer<Event> found)
            throws RocksDBException {
        List<StreamId> changed = new ArrayList<>();
        try (RocksIterator versions = rocks.db().newIterator()) {
            for (StreamId stream : streams) {
                var keys = new LogKeys(stream);
                versions.seekForPrev(keys.version(Long.MAX_VALUE));
                if (!versions.isValid()) {
                    versions.status();
                } else if (keys.isVersion(versions.key())) {
                    byte[] position = versions.value();
                    Optional<Event> last =
                            LogKeys.number(position) > head ? Optional.empty() : eventAt(rocks, position);
                    last.ifPresentOrElse(found, () -> changed.add(stream));
                }
            }
        }
        return changed;
    }

    /** Passes on the streams' events below a version, each stream's oldest first. */
    static void readBelow(OpenRocks rocks, long head, Map<StreamId, Version> ends, Consumer<Event> found)
            throws RocksDBException {
        try (RocksIterator versions = rocks.db().newIterator()) {
            for (Map.Entry<StreamId, Version> each : ends.entrySet()) {
                var keys = new LogKeys(each.getKey());
                long end = each.getValue().value();
                for (versions.seek(keys.version(0)); versions.isValid(); versions.next()) {
                    byte[] key = versions.key();
                    if (!keys.isVersion(key) || LogKeys.number(key) >= end) {
                        break;
                    }
                    byte[] position = versions.value();
                    if (LogKeys.number(position) <= head) {
                        eventAt(rocks, position).ifPresent(found);
                    }
                    if (LogKeys.number(key) == end - 1) {
                        break;
                    }
                }
                versions.status();
            }
        }
    }

    static Optional<Event> eventAt(OpenRocks rocks, byte[] position) throws RocksDBException {
        return LogKeys.number(position) == 0
                ? Optional.empty()
                : Optional.ofNullable(rocks.db().get(rocks.family(LogKeys.EVENTS), position))
                        .map(value -> LogKeys.event(LogKeys.number(position), value));
    }
}

package dev.millrace.rocksdb;

import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.Removal;
import dev.millrace.spi.log.TagScan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/** Writes the embedded log. It is the only writer, so it can remember where the log and its busy streams end. */
final class RocksLogWriter {
    /** Enough for about half a million streams with short ids. */
    private static final long RECENT_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);

    private final RecentVersions lasts = new RecentVersions(RECENT_BYTES);

    private volatile Tip tip = new Tip(0, 0);
    private volatile Gaps gaps = Gaps.NONE;

    /** The files that were opened may be an older copy, so the first write begins with a gap. */
    private boolean isGapDue;

    /** False from the start of a commit to its success: one that failed may be there after all. */
    private boolean isMemoryRight;

    /** The two change together, so that a reader who has seen a notice also sees its mark. */
    private record Tip(long head, long noticeMark) {}

    /** Returns the last position that is known to be on disk. Readers go no further. */
    long head() {
        return tip.head;
    }

    long noticeMark() {
        return tip.noticeMark;
    }

    /** Returns the gaps, up to at least any head that was read before. */
    Gaps gaps() {
        return gaps;
    }

    /** Returns the log as far as it is known to be on disk. */
    RocksLogState state(OpenRocks rocks) {
        var last = new Position(head(), 0);
        return new RocksLogState(rocks, last, gaps);
    }

    /** Reads what is stored, at the start. A log that has just been created needs no gap. */
    synchronized void open(OpenRocks rocks, boolean isNew) throws RocksDBException {
        recall(rocks);
        isGapDue = !isNew;
    }

    synchronized void skipPositions(OpenRocks rocks) throws RocksDBException {
        recall(rocks);
        Gaps more = gaps.plusOneAfter(head(), System.currentTimeMillis());
        isMemoryRight = false;
        rocks.commit(LogKeys.gap(head()), LogKeys.number(more.after(head())));
        gaps = more;
        isGapDue = false;
        isMemoryRight = true;
    }

    /** Reads the head and the gaps from the database, unless they are known. */
    synchronized void recall(OpenRocks rocks) throws RocksDBException {
        if (isMemoryRight) {
            return;
        }
        lasts.clear();
        Map<Long, Long> stored = new HashMap<>();
        try (RocksIterator keys = rocks.db().newIterator()) {
            for (keys.seek(LogKeys.gap(0)); keys.isValid() && LogKeys.isGap(keys.key()); keys.next()) {
                stored.put(LogKeys.number(keys.key()), LogKeys.number(keys.value()));
            }
            keys.status();
        }
        gaps = new Gaps(stored);
        long notices = 0;
        for (StreamId stream : Removal.NOTICES) {
            notices += lastOf(rocks, stream) + 1;
        }
        try (RocksIterator events = rocks.db().newIterator(rocks.family(LogKeys.EVENTS))) {
            events.seekToLast();
            events.status();
            tip = new Tip(events.isValid() ? LogKeys.number(events.key()) : 0, notices);
        }
        isMemoryRight = true;
    }

    synchronized Optional<List<Place>> write(OpenRocks rocks, Batch batch) throws RocksDBException {
        recall(rocks);
        long[] before = new long[batch.guards().size()];
        var keys = new LogKeys[before.length];
        Arrays.setAll(keys, i -> new LogKeys(batch.guards().get(i).stream()));
        Arrays.setAll(before, i -> lasts.get(keys[i].stream()));
        try (var stored = new StoredVersions(rocks)) {
            for (int i = 0; i < before.length; i++) {
                Batch.Guard guard = batch.guards().get(i);
                if (before[i] == RecentVersions.UNKNOWN) {
                    before[i] = stored.lastOf(keys[i]);
                }
                if (!guard.admits(before[i])) {
                    return Optional.empty();
                }
            }
        }
        for (Batch.Entry entry : batch.entries()) {
            boolean mayBeThere = !entry.isIdFresh() && before[entry.guard()] != Batch.NO_VERSION;
            if (mayBeThere && rocks.db().get(keys[entry.guard()].id(entry.id())) != null) {
                return Optional.empty();
            }
        }
        if (!state(rocks).run(log -> TagScan.admits(log, batch.absent()))) {
            return Optional.empty();
        }
        if (isGapDue) {
            skipPositions(rocks);
        }
        long first = gaps.after(head());
        List<Place> places = batch.places(before, i -> new Position(first + i, 0));
        isMemoryRight = false;
        commit(rocks, batch, keys, before, places);
        for (int i = 0; i < places.size(); i++) {
            lasts.put(
                    keys[batch.entries().get(i).guard()].stream(),
                    places.get(i).version().value());
        }
        long notices = batch.hasNotice()
                ? batch.entries().stream()
                        .map(batch::streamOf)
                        .filter(Removal.NOTICES::contains)
                        .count()
                : 0;
        tip = new Tip(places.get(places.size() - 1).position().major(), tip.noticeMark + notices);
        isMemoryRight = true;
        return Optional.of(places);
    }

    synchronized long lastOf(OpenRocks rocks, StreamId stream) throws RocksDBException {
        try (var stored = new StoredVersions(rocks)) {
            var keys = new LogKeys(stream);
            long remembered = lasts.get(keys.stream());
            return remembered == RecentVersions.UNKNOWN ? stored.lastOf(keys) : remembered;
        }
    }

    private static void commit(OpenRocks rocks, Batch batch, LogKeys[] keys, long[] before, List<Place> places)
            throws RocksDBException {
        ColumnFamilyHandle events = rocks.family(LogKeys.EVENTS);
        try (var puts = new WriteBatch()) {
            for (int i = 0; i < places.size(); i++) {
                Batch.Entry entry = batch.entries().get(i);
                Version version = places.get(i).version();
                byte[] position = LogKeys.number(places.get(i).position().major());
                puts.put(events, position, LogKeys.eventValue(version, entry.body()));
                if (before[entry.guard()] == Batch.NO_VERSION && version.value() > 0) {
                    puts.put(keys[entry.guard()].version(0), LogKeys.number(0));
                }
                before[entry.guard()] = version.value();
                puts.put(keys[entry.guard()].version(version.value()), position);
                puts.put(keys[entry.guard()].id(entry.id()), position);
                for (String tag : entry.tags()) {
                    puts.put(
                            LogKeys.posting(tag, LogKeys.number(position)),
                            Posting.value(entry.type(), entry.body().length));
                }
            }
            rocks.commit(puts);
        }
    }
}

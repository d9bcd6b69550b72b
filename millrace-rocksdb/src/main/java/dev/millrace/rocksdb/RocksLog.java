package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.document.Catalog;
import dev.millrace.failure.Service;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.AppendListeners;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.Removal;
import dev.millrace.spi.log.TagScan;
import dev.millrace.task.Registration;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/** The embedded log. Its positions are whole numbers with {@link Gaps}, laid out as {@link LogKeys} says. */
final class RocksLog implements LogStore {
    private static final int FORMAT = 2;

    private final RocksDirectory rocks;
    private final RocksLogWriter writer = new RocksLogWriter();
    private final AppendListeners listeners = new AppendListeners();
    private final RocksLogRemover remover = new RocksLogRemover();
    private final Catalog records;
    private final String id;

    private RocksLog(RocksDirectory rocks) {
        this.rocks = rocks;
        this.records = new RocksCatalog(rocks, KeyPrefix.logRecords(), new KeyLocks());
        this.id = rocks.write(open -> {
            boolean isNew = open.db().get(LogKeys.LOG_ID) == null;
            writer.open(open, isNew);
            if (isNew) {
                open.commit(LogKeys.LOG_ID, UUID.randomUUID().toString().getBytes(UTF_8));
            }
            return new String(open.db().get(LogKeys.LOG_ID), UTF_8);
        });
    }

    static RocksLog open(Path directory) {
        RocksDirectory rocks = RocksDirectory.open(directory, Service.LOG, FORMAT, LogKeys.EVENTS);
        try {
            return new RocksLog(rocks);
        } catch (RuntimeException e) {
            rocks.close();
            throw e;
        }
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Position head() {
        return rocks.read(open -> new Position(writer.head(), 0));
    }

    @Override
    public List<Event> read(Position from, Direction direction, int maxEvents, int maxBytes) {
        return rocks.read(open -> {
            long head = writer.head();
            boolean isForward = direction == Direction.FORWARD;
            long first = isForward ? from.firstWhole(direction) : Math.min(from.firstWhole(direction), head);
            if (first < 1 || first > head) {
                return List.of();
            }
            var read = new EventBuffer(maxEvents, maxBytes);
            // A scan of the backlog would push the streams' keys, which appends need, out of the cache.
            try (var options = new ReadOptions();
                    RocksIterator events =
                            open.db().newIterator(open.family(LogKeys.EVENTS), options.setFillCache(false))) {
                seek(events, LogKeys.number(first), direction);
                for (; read.hasRoom() && events.isValid(); move(events, direction)) {
                    long at = LogKeys.number(events.key());
                    if (at > head) {
                        break;
                    }
                    read.add(LogKeys.event(at, events.value()));
                }
                events.status();
            }
            return read.events();
        });
    }

    @Override
    public List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        var keys = new LogKeys(stream);
        return rocks.read(open -> {
            long head = writer.head();
            var read = new EventBuffer(maxEvents, maxBytes);
            try (RocksIterator versions = open.db().newIterator()) {
                seek(versions, keys.version(from.value()), direction);
                for (;
                        read.hasRoom() && versions.isValid() && keys.isVersion(versions.key());
                        move(versions, direction)) {
                    byte[] position = versions.value();
                    if (LogKeys.number(position) <= head) {
                        RocksStreams.eventAt(open, position).ifPresent(read::add);
                    }
                }
                versions.status();
            }
            return read.events();
        });
    }

    @Override
    public List<StreamId> streams(String prefix, String after, int limit) {
        return rocks.read(open -> RocksStreams.list(open, writer.head(), prefix, after, limit));
    }

    @Override
    public void lastEvents(List<StreamId> streams, Consumer<Event> found) {
        for (StreamId stream : rocks.read(open -> RocksStreams.readLast(open, writer.head(), streams, found))) {
            readStream(stream, new Version(Long.MAX_VALUE), Direction.BACKWARD, 1, 1)
                    .forEach(found);
        }
    }

    @Override
    public void readBelow(Map<StreamId, Version> ends, Consumer<Event> found) {
        rocks.read(open -> {
            RocksStreams.readBelow(open, writer.head(), ends, found);
            return true;
        });
    }

    @Override
    public long countAfter(Position position) {
        long head = head().major();
        return writer.gaps().countAfter(position.major(), head);
    }

    @Override
    public boolean hasEventAt(Position position) {
        long head = head().major();
        return writer.gaps().hasEventAt(position, head);
    }

    @Override
    public long noticeMark() {
        return writer.noticeMark();
    }

    @Override
    public boolean mayGoBack() {
        return false;
    }

    @Override
    public void skipPositions() {
        rocks.write(open -> {
            writer.skipPositions(open);
            return true;
        });
    }

    @Override
    public Registration onAppend(Runnable listener) {
        return listeners.add(listener);
    }

    @Override
    public Optional<List<Place>> write(Batch batch) {
        long before = writer.head();
        try {
            return rocks.write(open -> writer.write(open, batch));
        } finally {
            if (writer.head() != before) {
                listeners.tell();
            }
        }
    }

    @Override
    public Map<StreamId, Version> inspect(Map<StreamId, Set<String>> ids, Consumer<Event> found) {
        return rocks.write(open -> {
            writer.recall(open);
            Map<StreamId, Version> lasts = new HashMap<>();
            for (var wanted : ids.entrySet()) {
                long last = writer.lastOf(open, wanted.getKey());
                if (last != Batch.NO_VERSION) {
                    lasts.put(wanted.getKey(), new Version(last));
                    find(open, new LogKeys(wanted.getKey()), wanted.getValue(), found);
                }
            }
            return lasts;
        });
    }

    @Override
    public Matches find(List<Clause> clauses, int maxEvents, int maxBytes) {
        return rocks.read(open -> writer.state(open).run(log -> TagScan.find(log, clauses, maxEvents, maxBytes)));
    }

    @Override
    public Position typesIndexedThrough() {
        byte[] through = rocks.read(open -> Optional.ofNullable(open.db().get(LogKeys.TYPES_INDEXED)))
                .orElse(LogKeys.number(0));
        return new Position(LogKeys.number(through), 0);
    }

    @Override
    public synchronized void indexTypes(Position after, List<Event> events) {
        if (!after.equals(typesIndexedThrough())) {
            return;
        }
        rocks.write(open -> {
            try (var puts = new WriteBatch()) {
                for (Event event : events) {
                    puts.put(
                            LogKeys.posting(
                                    Clause.tagOfType(event.type()),
                                    event.position().major()),
                            Posting.value(event.type(), event.size()));
                }
                puts.put(
                        LogKeys.TYPES_INDEXED,
                        LogKeys.number(events.get(events.size() - 1).position().major()));
                open.commit(puts);
            }
            return true;
        });
    }

    @Override
    public Optional<byte[]> readSnapshot(String key) {
        return rocks.read(open -> Optional.ofNullable(open.db().get(LogKeys.snapshot(key))));
    }

    @Override
    public void saveSnapshot(String key, byte[] snapshot, long noticeMark) {
        synchronized (remover) {
            if (noticeMark == noticeMark()) {
                rocks.write(open -> {
                    open.commit(LogKeys.snapshot(key), snapshot);
                    return true;
                });
            }
        }
    }

    @Override
    public void dropSnapshots() {
        synchronized (remover) {
            rocks.write(open -> {
                open.deleteRange(LogKeys.snapshot(""), LogKeys.snapshotsEnd());
                return true;
            });
        }
    }

    @Override
    public Catalog records() {
        return records;
    }

    /** Only one task of this one process removes, and it appends the fences too. */
    @Override
    public boolean remove(Position fence, List<Removal> removals) {
        if (readStream(Removal.FENCE, new Version(Long.MAX_VALUE), Direction.BACKWARD, 1, 1).stream()
                .noneMatch(last -> last.position().equals(fence))) {
            return false;
        }
        return rocks.write(open -> {
            remover.remove(open, removals);
            remover.compactIfDue(open);
            return true;
        });
    }

    @Override
    public void compact() {
        rocks.scrub();
    }

    @Override
    public void close() {
        rocks.close();
    }

    private static void find(OpenRocks open, LogKeys keys, Set<String> ids, Consumer<Event> found)
            throws RocksDBException {
        for (String eventId : ids) {
            byte[] position = open.db().get(keys.id(eventId));
            if (position != null) {
                RocksStreams.eventAt(open, position).ifPresent(found);
            }
        }
    }

    private static void seek(RocksIterator iterator, byte[] key, Direction direction) {
        if (direction == Direction.FORWARD) {
            iterator.seek(key);
        } else {
            iterator.seekForPrev(key);
        }
    }

    private static void move(RocksIterator iterator, Direction direction) {
        if (direction == Direction.FORWARD) {
            iterator.next();
        } else {
            iterator.prev();
        }
    }
}

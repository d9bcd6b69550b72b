package dev.millrace.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.document.Catalog;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.LogFailures;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Removal;
import dev.millrace.spi.log.TagScan;
import dev.millrace.task.Registration;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A log's store in memory. It starts no thread, and calls its listeners on the thread that appends. */
public final class MemoryLog implements LogStore {
    private final MemoryEvents contents;
    private volatile boolean isClosed;

    public MemoryLog() {
        this(UUID.randomUUID().toString());
    }

    public MemoryLog(String id) {
        this(new MemoryEvents(id));
    }

    private MemoryLog(MemoryEvents contents) {
        this.contents = contents;
    }

    /** Returns another store with the same events, as a second process or a restart would open it. */
    public MemoryLog reopen() {
        return new MemoryLog(contents);
    }

    /** Returns what undoes all that happens from now on, as a failover to a standby that lags would. */
    public Runnable snapshot() {
        Runnable restore = locked(contents::snapshot);
        return () -> locked(() -> {
            restore.run();
            return true;
        });
    }

    /** Returns a log that appends to these events. Closing it leaves this store open. */
    public EventLog log() {
        return log(InstantSource.system());
    }

    public EventLog log(InstantSource clock) {
        return new EventLog(reopen(), clock, new SimpleMeterRegistry());
    }

    @Override
    public String id() {
        return contents.id;
    }

    @Override
    public Position head() {
        return locked(contents::head);
    }

    @Override
    public List<Event> read(Position from, Direction direction, int maxEvents, int maxBytes) {
        return locked(() -> slice(contents.events, from, direction, maxEvents, maxBytes));
    }

    @Override
    public List<StreamId> streams(String prefix, String after, int limit) {
        Comparator<String> byBytes = Comparator.comparing(id -> id.getBytes(UTF_8), Arrays::compareUnsigned);
        return locked(() -> contents.streams().stream()
                .map(StreamId::value)
                .filter(id -> id.startsWith(prefix) && byBytes.compare(id, after) > 0)
                .sorted(byBytes)
                .limit(limit)
                .map(StreamId::new)
                .toList());
    }

    @Override
    public List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        return locked(() -> slice(contents.eventsOf(stream), from.value(), direction, maxEvents, maxBytes));
    }

    @Override
    public long countAfter(Position position) {
        return locked(() -> contents.events.tailMap(position, false).size());
    }

    @Override
    public boolean hasEventAt(Position position) {
        return locked(() -> contents.events.containsKey(position) || contents.deleted.contains(position));
    }

    @Override
    public long noticeMark() {
        return contents.noticeMark;
    }

    @Override
    public long rewinds() {
        return locked(() -> contents.rewinds);
    }

    @Override
    public void skipPositions() {
        locked(() -> contents.next += Gaps.NARROWEST);
    }

    @Override
    public Registration onAppend(Runnable listener) {
        return contents.listeners.add(listener);
    }

    @Override
    public Optional<List<Place>> write(Batch batch) {
        Optional<List<Place>> places = locked(() -> contents.write(batch));
        if (places.isPresent()) {
            contents.listeners.tell();
        }
        return places;
    }

    @Override
    public Map<StreamId, Version> inspect(Map<StreamId, Set<String>> ids, Consumer<Event> found) {
        return locked(() -> {
            Map<StreamId, Version> lasts = new HashMap<>();
            ids.forEach((stream, wanted) -> {
                wanted.forEach(id -> contents.find(stream, id).ifPresent(found));
                if (contents.lastOf(stream) != Batch.NO_VERSION) {
                    lasts.put(stream, new Version(contents.lastOf(stream)));
                }
            });
            return lasts;
        });
    }

    @Override
    public Matches find(List<Clause> clauses, int maxEvents, int maxBytes) {
        return locked(() -> TagScan.find(contents, clauses, maxEvents, maxBytes));
    }

    @Override
    public Position typesIndexedThrough() {
        return locked(() -> contents.typesIndexed);
    }

    @Override
    public void indexTypes(Position after, List<Event> events) {
        Position last = events.get(events.size() - 1).position();
        locked(() -> {
            if (after.equals(contents.typesIndexed) && hasEventAt(last)) {
                events.forEach(event -> contents.index(Clause.tagOfType(event.type()), event));
                contents.typesIndexed = last;
            }
            return true;
        });
    }

    @Override
    public Optional<byte[]> readSnapshot(String key) {
        return locked(() -> Optional.ofNullable(contents.snapshots.get(key)));
    }

    @Override
    public void saveSnapshot(String key, byte[] snapshot, long noticeMark) {
        locked(() -> noticeMark == contents.noticeMark && contents.snapshots.put(key, snapshot) == null);
    }

    @Override
    public void dropSnapshots() {
        locked(() -> contents.snapshots.keySet().removeIf(any -> true));
    }

    @Override
    public Catalog records() {
        return contents.records;
    }

    @Override
    public boolean remove(Position fence, List<Removal> removals) {
        return locked(() -> contents.remove(fence, removals));
    }

    @Override
    public void close() {
        isClosed = true;
    }

    private <T> T locked(Supplier<T> work) {
        if (isClosed) {
            throw LogFailures.closed();
        }
        synchronized (contents) {
            return work.get();
        }
    }

    private static <K> List<Event> slice(
            NavigableMap<K, Event> events, K from, Direction direction, int maxEvents, int maxBytes) {
        var read = new EventBuffer(maxEvents, maxBytes);
        Iterator<Event> next = (direction == Direction.FORWARD ? events : events.descendingMap())
                .tailMap(from, true)
                .values()
                .iterator();
        while (read.hasRoom() && next.hasNext()) {
            read.add(next.next());
        }
        return read.events();
    }
}

package dev.millrace.testsupport;

import dev.millrace.internal.log.EventLog;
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
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.LogFailures;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.TagScan;
import dev.millrace.task.Registration;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A log's store in memory. It starts no thread, and calls its listeners on the thread that appends. */
public final class MemoryLog implements LogStore {
    private final Contents contents;
    private volatile boolean isClosed;

    public MemoryLog() {
        this(UUID.randomUUID().toString());
    }

    public MemoryLog(String id) {
        this(new Contents(id));
    }

    private MemoryLog(Contents contents) {
        this.contents = contents;
    }

    /** Returns another store with the same events, as a second process or a restart would open it. */
    public MemoryLog reopen() {
        return new MemoryLog(contents);
    }

    /** Returns what takes away all events appended from now on, as a failover to a standby that lags would. */
    public Runnable snapshot() {
        int kept = locked(contents.events::size);
        return () -> locked(() -> contents.cutTo(kept));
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
        return locked(() -> {
            long first = from.firstWhole(direction);
            int index = direction == Direction.FORWARD ? contents.countUpTo(first - 1) : contents.countUpTo(first) - 1;
            return slice(contents.events, index, direction, maxEvents, maxBytes);
        });
    }

    @Override
    public List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        return locked(() -> slice(contents.eventsOf(stream), from.value(), direction, maxEvents, maxBytes));
    }

    @Override
    public long countAfter(Position position) {
        return locked(() -> contents.events.size() - contents.countUpTo(position.major()));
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
    public void saveSnapshot(String key, byte[] snapshot) {
        locked(() -> Optional.ofNullable(contents.snapshots.put(key, snapshot)));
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

    private static List<Event> slice(List<Event> events, long from, Direction direction, int maxEvents, int maxBytes) {
        var read = new EventBuffer(maxEvents, maxBytes);
        int step = direction == Direction.FORWARD ? 1 : -1;
        long first = step > 0 ? from : Math.min(from, events.size() - 1);
        for (long i = first; i >= 0 && i < events.size() && read.hasRoom(); i += step) {
            read.add(events.get((int) i));
        }
        return read.events();
    }

    private static final class Contents implements TagScan.LogState {
        final String id;
        final List<Event> events = new ArrayList<>();
        final Map<StreamId, List<Event>> streams = new HashMap<>();
        final Map<Map.Entry<StreamId, String>, Event> byId = new HashMap<>();
        final AppendListeners listeners = new AppendListeners();
        final Map<String, NavigableMap<Position, Posting>> postings = new HashMap<>();
        final Map<String, byte[]> snapshots = new HashMap<>();
        Position typesIndexed = Position.START;
        long next = 1;
        long rewinds;

        Contents(String id) {
            this.id = id;
        }

        void index(String tag, Event event) {
            postings.computeIfAbsent(tag, first -> new TreeMap<>())
                    .put(
                            event.position(),
                            new Posting(event.position(), event.type().hashCode(), event.size()));
        }

        @Override
        public Supplier<List<Posting>> postings(String tag, Position from, int limit) {
            return () -> postings.getOrDefault(tag, new TreeMap<>()).tailMap(from, true).values().stream()
                    .limit(limit)
                    .toList();
        }

        @Override
        public Supplier<Boolean> hasEventAt(Position position) {
            return () -> eventsFrom(position, 1).stream()
                    .anyMatch(event -> event.position().equals(position));
        }

        @Override
        public List<Event> eventsAt(List<Position> positions) {
            return positions.stream()
                    .map(position -> eventsFrom(position, 1).get(0))
                    .toList();
        }

        @Override
        public List<Event> eventsFrom(Position from, int maxEvents) {
            return slice(
                    events,
                    countUpTo(from.firstWhole(Direction.FORWARD) - 1),
                    Direction.FORWARD,
                    maxEvents,
                    Integer.MAX_VALUE);
        }

        @Override
        public Position head() {
            return events.isEmpty()
                    ? Position.START
                    : events.get(events.size() - 1).position();
        }

        int countUpTo(long position) {
            int low = 0;
            for (int high = events.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (events.get(middle).position().major() <= position) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        long cutTo(int kept) {
            while (events.size() > kept) {
                Event lost = events.remove(events.size() - 1);
                eventsOf(lost.stream()).remove(lost);
                byId.remove(Map.entry(lost.stream(), lost.id()));
            }
            postings.values().forEach(entries -> entries.tailMap(head(), false).clear());
            typesIndexed = typesIndexed.min(head());
            next += Gaps.NARROWEST;
            return ++rewinds;
        }

        List<Event> eventsOf(StreamId stream) {
            return streams.getOrDefault(stream, List.of());
        }

        long lastOf(StreamId stream) {
            return eventsOf(stream).size() - 1L;
        }

        Optional<Event> find(StreamId stream, String eventId) {
            return Optional.ofNullable(byId.get(Map.entry(stream, eventId)));
        }

        Optional<List<Place>> write(Batch batch) {
            if (!TagScan.admits(this, batch.absent())
                    || !batch.guards().stream().allMatch(guard -> guard.admits(lastOf(guard.stream())))
                    || batch.entries().stream()
                            .anyMatch(entry ->
                                    find(batch.streamOf(entry), entry.id()).isPresent())) {
                return Optional.empty();
            }
            long[] lasts = batch.guards().stream()
                    .mapToLong(guard -> lastOf(guard.stream()))
                    .toArray();
            List<Place> places = batch.places(lasts, i -> new Position(next + i, 0));
            next += places.size();
            for (int i = 0; i < places.size(); i++) {
                ByteBuffer body = ByteBuffer.wrap(batch.entries().get(i).body());
                Event event =
                        EventCodec.decode(places.get(i).version(), places.get(i).position(), body);
                events.add(event);
                batch.entries().get(i).tags().forEach(tag -> index(tag, event));
                streams.computeIfAbsent(event.stream(), stream -> new ArrayList<>())
                        .add(event);
                byId.put(Map.entry(event.stream(), event.id()), event);
            }
            return Optional.of(places);
        }
    }
}

package dev.millrace.testsupport;

import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.AppendListeners;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.Removal;
import dev.millrace.spi.log.TagScan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the stores of one {@link MemoryLog} share. Its users lock it. */
final class MemoryEvents implements TagScan.LogState {
    final String id;
    final AppendListeners listeners = new AppendListeners();
    final MemoryCatalog records = new MemoryCatalog();
    final Map<String, byte[]> snapshots = new HashMap<>();
    final NavigableMap<Position, Event> events = new TreeMap<>();
    final Set<Position> deleted = new HashSet<>();
    private final Map<StreamId, NavigableMap<Long, Event>> streams = new HashMap<>();
    private final Map<Map.Entry<StreamId, String>, Event> byId = new HashMap<>();
    private final Map<String, NavigableMap<Position, Posting>> postings = new HashMap<>();
    Position typesIndexed = Position.START;
    long next = 1;
    long rewinds;
    volatile long noticeMark;

    MemoryEvents(String id) {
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
        return () -> take(
                postings.getOrDefault(tag, new TreeMap<>()).tailMap(from, true).values(), limit);
    }

    @Override
    public Supplier<Boolean> hasEventAt(Position position) {
        return () -> events.containsKey(position);
    }

    @Override
    public List<Event> eventsAt(List<Position> positions) {
        return positions.stream()
                .flatMap(position -> Stream.ofNullable(events.get(position)))
                .toList();
    }

    @Override
    public List<Event> eventsFrom(Position from, int maxEvents) {
        return take(events.tailMap(from, true).values(), maxEvents);
    }

    @Override
    public Position head() {
        return events.isEmpty() ? Position.START : events.lastKey();
    }

    /** Returns what puts all back to how it is now. Positions are not given out again. */
    Runnable snapshot() {
        List<Event> kept = List.copyOf(events.values());
        Set<Position> deletedThen = Set.copyOf(deleted);
        long markThen = noticeMark;
        Runnable recordsThen = records.snapshot();
        return () -> {
            Stream.of(events, streams, byId, postings).forEach(Map::clear);
            kept.forEach(event -> put(event, event.tags()));
            deleted.clear();
            deleted.addAll(deletedThen);
            recordsThen.run();
            typesIndexed = Position.START;
            noticeMark = markThen;
            next += Gaps.NARROWEST;
            rewinds++;
        };
    }

    NavigableMap<Long, Event> eventsOf(StreamId stream) {
        return streams.getOrDefault(stream, Collections.emptyNavigableMap());
    }

    long lastOf(StreamId stream) {
        return eventsOf(stream).isEmpty() ? Batch.NO_VERSION : eventsOf(stream).lastKey();
    }

    Optional<Event> find(StreamId stream, String eventId) {
        return Optional.ofNullable(byId.get(Map.entry(stream, eventId)));
    }

    Optional<List<Place>> write(Batch batch) {
        if (!TagScan.admits(this, batch.absent())
                || !batch.guards().stream().allMatch(guard -> guard.admits(lastOf(guard.stream())))
                || batch.entries().stream()
                        .anyMatch(
                                entry -> find(batch.streamOf(entry), entry.id()).isPresent())) {
            return Optional.empty();
        }
        long[] lasts = batch.guards().stream()
                .mapToLong(guard -> lastOf(guard.stream()))
                .toArray();
        List<Place> places = batch.places(lasts, i -> new Position(next + i, 0));
        next += places.size();
        for (int i = 0; i < places.size(); i++) {
            Batch.Entry entry = batch.entries().get(i);
            put(
                    EventCodec.decode(places.get(i).version(), places.get(i).position(), ByteBuffer.wrap(entry.body())),
                    entry.tags());
        }
        noticeMark = batch.hasNotice() ? next : noticeMark;
        return Optional.of(places);
    }

    boolean remove(Position fence, List<Removal> removals) {
        NavigableMap<Long, Event> fences = eventsOf(Removal.FENCE);
        if (fences.isEmpty() || !fences.lastEntry().getValue().position().equals(fence)) {
            return false;
        }
        for (Removal removal : removals) {
            if (events.remove(removal.position()) != null) {
                eventsOf(removal.stream()).remove(removal.version().value());
                byId.remove(Map.entry(removal.stream(), removal.id()));
                removal.tags()
                        .forEach(tag ->
                                postings.getOrDefault(tag, new TreeMap<>()).remove(removal.position()));
                byte[] blank = removal.blank();
                if (blank == null) {
                    deleted.add(removal.position());
                } else {
                    put(EventCodec.decode(removal.version(), removal.position(), ByteBuffer.wrap(blank)), Set.of());
                }
            }
        }
        return true;
    }

    private void put(Event event, Set<String> tags) {
        events.put(event.position(), event);
        tags.forEach(tag -> index(tag, event));
        streams.computeIfAbsent(event.stream(), stream -> new TreeMap<>())
                .put(event.version().value(), event);
        byId.put(Map.entry(event.stream(), event.id()), event);
    }

    /** A stream of part of a tree would first count all of it. */
    private static <T> List<T> take(Iterable<T> items, int limit) {
        List<T> taken = new ArrayList<>();
        for (Iterator<T> each = items.iterator(); taken.size() < limit && each.hasNext(); ) {
            taken.add(each.next());
        }
        return taken;
    }

    Set<StreamId> streams() {
        return streams.entrySet().stream()
                .filter(each -> !each.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}

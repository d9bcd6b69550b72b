package dev.millrace.internal.log.notice;

import static java.util.Objects.requireNonNull;

import dev.millrace.erasure.Erasure;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.LogReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data of an event in {@link SystemStreams#ERASURES}. It lists the events that it erases, so it needs no tag to name them. A
 * large erasure is several of these, under one id.
 *
 * @param part counts from 0
 * @param isLast false if another part follows, unless its writer has failed
 *
 * @param types of the erased events, as they are stored
 * @param streams for each, the first and last version of each run of erased events, in order
 * @param includers the prefixes of the sources whose rows may have included what is erased, before their last events
 */
public record ErasureRequest(
        String id,
        int part,
        boolean isLast,
        Set<String> types,
        Map<String, List<Long>> streams,
        @Nullable Instant recordedUpTo,
        List<Erasure.Expired> alsoExpired,
        Set<String> includers) {

    private static final int READ_EVENTS = 256;

    /** A run of a stream's versions. Both ends are inclusive. */
    public record Versions(StreamId stream, long first, long last) {}

    public static boolean isRequest(Event event) {
        return event.stream().equals(SystemStreams.ERASURES);
    }

    public static ErasureRequest of(Event event) {
        return event.data().as(ErasureRequest.class);
    }

    /** Reads the events of the requests from a version on, as they are asked for. */
    public static Stream<Event> read(LogReader log, long from, Direction direction) {
        LongFunction<List<Event>> page = version -> version < 0
                ? List.of()
                : log.readStream(
                        SystemStreams.ERASURES, new Version(version), direction, READ_EVENTS, Limits.EVENT_BYTES);
        return Stream.iterate(
                        page.apply(from),
                        events -> !events.isEmpty(),
                        events -> page.apply(
                                events.get(events.size() - 1).version().value()
                                        + (direction == Direction.FORWARD ? 1 : -1)))
                .flatMap(List::stream);
    }

    /** Returns the tag by which an erasure's parts are found. */
    public static String tagOf(String id) {
        return "$erasure:" + id;
    }

    public Append toAppend() {
        return new Append(
                SystemStreams.ERASURES,
                Expected.any(),
                List.of(NewEvent.of("ErasureRequested", Json.of(this)).withTags(tagOf(id))));
    }

    /** Returns whether a filter may take one of the events. Their tags are not known. */
    public boolean mayConcern(Filter filter) {
        return (filter.types().isEmpty() || !Collections.disjoint(types, filter.types()) || !alsoExpired.isEmpty())
                && !streamsIn(filter).isEmpty();
    }

    /** Returns those of the deleted events that a filter may have taken. */
    public List<Erasure.Expired> expiredIn(Filter filter, Floors floors) {
        return alsoExpired.stream()
                .filter(expired -> expired.stream() != null
                        ? takes(filter, expired.stream())
                        : floors.concerning(filter).stream()
                                .anyMatch(floor -> floor.mayHaveHad(requireNonNull(expired.tagDigest()))))
                .toList();
    }

    public List<String> streamsIn(Filter filter) {
        return streams.keySet().stream().filter(stream -> takes(filter, stream)).toList();
    }

    /** Returns the runs in an order that every process agrees on. */
    public List<Versions> runs() {
        List<Versions> runs = new ArrayList<>();
        new TreeMap<>(streams).forEach((stream, bounds) -> {
            for (int i = 0; i < bounds.size(); i += 2) {
                runs.add(new Versions(new StreamId(stream), bounds.get(i), bounds.get(i + 1)));
            }
        });
        return runs;
    }

    /** Returns the receipt of some parts of one erasure, for the streams that a filter takes. */
    public static Erasure receipt(List<Event> parts, Filter filter, Erasure.State state, List<String> waitingFor) {
        List<ErasureRequest> requests = parts.stream().map(ErasureRequest::of).toList();
        Map<String, List<Long>> versions = new TreeMap<>();
        for (ErasureRequest request : requests) {
            Set<String> taken = Set.copyOf(request.streamsIn(filter));
            request.runs().stream()
                    .filter(run -> taken.contains(run.stream.value()))
                    .forEach(run -> LongStream.rangeClosed(run.first, run.last)
                            .forEach(versions.computeIfAbsent(run.stream.value(), first -> new ArrayList<>())::add));
        }
        return new Erasure(
                requests.get(0).id,
                parts.get(parts.size() - 1).position(),
                state,
                parts.get(0).recordedAt(),
                versions.values().stream().mapToLong(List::size).sum(),
                versions,
                requests.stream()
                        .flatMap(request -> Stream.ofNullable(request.recordedUpTo))
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                requests.stream()
                        .flatMap(request -> request.alsoExpired.stream())
                        .filter(expired -> expired.stream() == null || takes(filter, expired.stream()))
                        .toList(),
                requests.get(0).includers.stream()
                        .map(prefix -> requireNonNull(SourceEvents.sourceOf(prefix)))
                        .sorted()
                        .toList(),
                waitingFor);
    }

    private static boolean takes(Filter filter, String stream) {
        return stream.startsWith(filter.streamPrefix())
                && (filter.stream() == null || filter.stream().value().equals(stream));
    }
}

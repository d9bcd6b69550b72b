package dev.millrace.internal.log.notice;

import dev.millrace.internal.event.Blank;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The events that requests have erased, and that no purge has blanked yet. One thread adds to it, and any number read it. */
final class HiddenEvents {
    private final Map<StreamId, List<Cover>> byStream = new ConcurrentHashMap<>();

    /** @param bounds as {@link ErasureRequest#streams} has them */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Cover(Position request, long[] bounds) {
        boolean has(Version version) {
            int found = Arrays.binarySearch(bounds, version.value());
            return found >= 0 || (-found - 1) % 2 == 1;
        }
    }

    void add(Event request) {
        ErasureRequest.of(request)
                .streams()
                .forEach((stream, bounds) -> byStream.computeIfAbsent(
                                new StreamId(stream), first -> new CopyOnWriteArrayList<>())
                        .add(new Cover(
                                request.position(),
                                bounds.stream().mapToLong(Long::longValue).toArray())));
    }

    /** Blanks the events that requests up to a position have erased. */
    List<Event> redact(List<Event> events, Position horizon) {
        return byStream.isEmpty()
                ? events
                : events.stream().map(event -> redact(event, horizon)).toList();
    }

    Event redact(Event event, Position horizon) {
        Position request = event.erased() ? null : erasedBy(event.stream(), event.version(), horizon);
        return request == null ? event : new Blank(request, false).applyTo(event);
    }

    @Nullable
    Position erasedBy(StreamId stream, Version version, Position horizon) {
        for (Cover cover : byStream.getOrDefault(stream, List.of())) {
            if (cover.has(version) && !cover.request.isAfter(horizon)) {
                return cover.request;
            }
        }
        return null;
    }
}

package dev.millrace.internal.log.append;

import dev.millrace.internal.log.append.AppendRequest.EventKey;
import dev.millrace.internal.log.append.AppendRequest.PendingEvent;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the store held, at one moment, of the streams and ids of a group of requests. It keeps no stored payload. */
final class StreamState {
    /** A stored event that has an item's id. */
    record Namesake(Place place, boolean hasSameContent) {}

    private final IdentityHashMap<PendingEvent, Namesake> namesakes = new IdentityHashMap<>();
    private final Map<StreamId, Version> lasts;

    StreamState(LogStore store, RedactedLog reader, List<AppendRequest> group) {
        // Before the ids, or a repeat whose original is committed in between would fail on its own events.
        PendingCondition.checkAll(
                reader,
                group.stream().flatMap(request -> request.conditions().stream()).toList(),
                false);
        Map<StreamId, Set<String>> ids = new HashMap<>();
        Map<EventKey, List<PendingEvent>> items = new HashMap<>();
        for (AppendRequest request : group) {
            request.guards().forEach(guard -> ids.computeIfAbsent(guard.stream(), stream -> new HashSet<>()));
            for (AppendRequest.StreamAppend part : request.parts()) {
                // Fresh ids too: a store may have refused the batch because its own first try went through.
                for (PendingEvent item : part.items()) {
                    ids.computeIfAbsent(part.stream(), stream -> new HashSet<>())
                            .add(item.key().id());
                    items.computeIfAbsent(item.key(), key -> new ArrayList<>(1)).add(item);
                }
            }
        }

        lasts = store.inspect(ids, event -> {
            var place = new Place(event.version(), event.position());
            for (PendingEvent item : items.getOrDefault(new EventKey(event.stream(), event.id()), List.of())) {
                namesakes.put(item, new Namesake(place, item.repeats(event.type(), event.tags(), event.payload())));
            }
        });
        // An erased event's id counts as a repeat whatever the data, or the answer would tell what was erased.
        namesakes.replaceAll(
                (item, found) -> found.hasSameContent || !reader.hides(item.key().stream(), found.place.version())
                        ? found
                        : new Namesake(found.place, true));
    }

    long lastOf(StreamId stream) {
        Version last = lasts.get(stream);
        return last == null ? Batch.NO_VERSION : last.value();
    }

    @Nullable
    Namesake namesakeOf(PendingEvent item) {
        return namesakes.get(item);
    }
}

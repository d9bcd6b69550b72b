package dev.millrace.log;

import dev.millrace.log.Request.EventKey;
import dev.millrace.log.Request.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the store held, at one moment, of the streams and ids of a group of requests. It keeps no stored payload. */
final class Facts {
    /** A stored event that has an item's id. */
    record Namesake(Place place, boolean hasSameContent) {}

    private final IdentityHashMap<Item, Namesake> namesakes = new IdentityHashMap<>();
    private final Map<StreamId, Version> lasts;

    Facts(LogStore store, List<Request> group) {
        Map<StreamId, Set<String>> ids = new HashMap<>();
        Map<EventKey, List<Item>> items = new HashMap<>();
        for (Request request : group) {
            for (Request.Part part : request.parts()) {
                // Fresh ids too: a store may have refused the batch because its own first try went through.
                for (Item item : part.items()) {
                    ids.computeIfAbsent(part.stream(), stream -> new HashSet<>())
                            .add(item.key().id());
                    items.computeIfAbsent(item.key(), key -> new ArrayList<>(1)).add(item);
                }
            }
        }
        lasts = store.inspect(ids, event -> {
            var place = new Place(event.version(), event.position());
            for (Item item : items.getOrDefault(new EventKey(event.stream(), event.id()), List.of())) {
                namesakes.put(item, new Namesake(place, item.repeats(event.type(), event.payload())));
            }
        });
    }

    long lastOf(StreamId stream) {
        Version last = lasts.get(stream);
        return last == null ? Batch.NO_VERSION : last.value();
    }

    @Nullable
    Namesake namesakeOf(Item item) {
        return namesakes.get(item);
    }
}

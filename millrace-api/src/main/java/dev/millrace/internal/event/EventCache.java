package dev.millrace.internal.event;

import dev.millrace.log.Event;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what has been worked out from a large event that goes to many keys, so that it is not parsed again for each. The
 * event itself holds the cache, and only softly, so the cache goes when the event does or when memory is short.
 */
public final class EventCache {
    private static final int LEAST_BYTES = 512;

    /** An event that has fewer uses is not worth the memory. */
    private static final int USES_BEFORE_KEEPING = 4;

    private final Event event;
    private final Map<Object, Integer> uses = new ConcurrentHashMap<>(2);
    private final Map<Object, Supplier<?>> kept = new ConcurrentHashMap<>(2);

    private EventCache(Event event) {
        this.event = event;
    }

    /** Returns an immutable value that follows from an event and a key alone. */
    public static <T> T get(Event event, Object key, Supplier<T> make) {
        return get(event, key, make, value -> () -> value);
    }

    /** Returns a value that follows from an event and a key alone. A caller may change it, so each gets a copy, or a new one if the copier gives null. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"
    }) // A key has one type of value, and two events may share a payload.
    static <T> T get(Event event, Object key, Supplier<T> make, Function<T, @Nullable Supplier<?>> copier) {
        EventPayload payload = EventPayload.from(event.payload());
        if (payload.isReady() && event.size() < LEAST_BYTES) {
            return make.get();
        }
        SoftReference<EventCache> held = payload.cache;
        EventCache cache = held == null ? null : held.get();
        if (cache == null || cache.event != event) {
            cache = new EventCache(event);
            payload.cache = new SoftReference<>(cache);
        }
        Supplier<?> copies = cache.kept.get(key);
        if (copies != null) {
            return (T) copies.get();
        }
        T value = make.get();
        if (cache.uses.merge(key, 1, Integer::sum) == USES_BEFORE_KEEPING) {
            cache.kept.computeIfAbsent(key, absent -> copier.apply(value));
        }
        return value;
    }
}

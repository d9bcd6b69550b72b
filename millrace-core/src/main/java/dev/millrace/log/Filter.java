package dev.millrace.log;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses events by stream and type.
 *
 * @param streamPrefix empty for all streams
 * @param types empty for all types
 * @param stream the one stream to take; null for all that have the prefix
 */
public record Filter(
        String streamPrefix, Set<String> types, @Nullable StreamId stream) {
    public static final Filter ALL = new Filter("", Set.of());

    public Filter {
        types = Set.copyOf(types);
    }

    public Filter(String streamPrefix, Set<String> types) {
        this(streamPrefix, types, null);
    }

    /** Takes exactly one stream. */
    public static Filter stream(String id) {
        return ALL.withStream(id);
    }

    /** Takes the streams whose ids begin with a prefix, so {@code order-1} takes {@code order-10} too. */
    public static Filter streams(String prefix) {
        return ALL.withStreams(prefix);
    }

    /** Takes the events of these classes. A sealed type stands for all that it permits. */
    public static Filter types(Class<?>... types) {
        return ALL.withTypes(Events.of(types).classes().keySet());
    }

    public static Filter types(String... types) {
        return ALL.withTypes(List.of(types));
    }

    public Filter withStreams(String prefix) {
        return new Filter(prefix, types, stream);
    }

    public Filter withStream(String id) {
        return new Filter(streamPrefix, types, new StreamId(id));
    }

    public Filter withTypes(Collection<String> types) {
        return new Filter(streamPrefix, Set.copyOf(types), stream);
    }

    public boolean matches(Event event) {
        return (stream == null || stream.equals(event.stream()))
                && event.stream().value().startsWith(streamPrefix)
                && (types.isEmpty() || types.contains(event.type()));
    }
}

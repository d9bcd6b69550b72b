package dev.millrace.log;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Chooses events by stream and type.
 *
 * @param streamPrefix empty for all streams
 * @param types empty for all types
 */
public record Filter(String streamPrefix, Set<String> types) {
    public static final Filter ALL = new Filter("", Set.of());

    public Filter {
        types = Set.copyOf(types);
    }

    public static Filter streams(String prefix) {
        return ALL.withStreams(prefix);
    }

    public static Filter types(Class<?>... types) {
        return ALL.withTypes(Arrays.stream(types).map(NewEvent::typeOf).toList());
    }

    public static Filter types(String... types) {
        return ALL.withTypes(List.of(types));
    }

    public Filter withStreams(String prefix) {
        return new Filter(prefix, types);
    }

    public Filter withTypes(Collection<String> types) {
        return new Filter(streamPrefix, Set.copyOf(types));
    }

    public boolean matches(Event event) {
        return event.stream().value().startsWith(streamPrefix) && (types.isEmpty() || types.contains(event.type()));
    }
}

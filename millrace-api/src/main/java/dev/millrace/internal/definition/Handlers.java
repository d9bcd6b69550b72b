package dev.millrace.internal.definition;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.log.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A view's or entity's handlers, as they were given: for the name of an event type, or for a class and all that extend it. */
public record Handlers<T>(
        Map<String, BiFunction<T, Event, @Nullable T>> byName,
        Map<Class<?>, BiFunction<T, Event, @Nullable T>> byClass) {

    public static <T> Handlers<T> none() {
        return new Handlers<>(Map.of(), Map.of());
    }

    public boolean isEmpty() {
        return byName.isEmpty() && byClass.isEmpty();
    }

    public Handlers<T> plus(String type, BiFunction<T, Event, @Nullable T> handler) {
        var more = new HashMap<>(byName);
        if (more.put(type, handler) != null) {
            throw twice(type);
        }
        return new Handlers<>(more, byClass);
    }

    public Handlers<T> plus(Class<?> type, BiFunction<T, Event, @Nullable T> handler) {
        var more = new HashMap<>(byClass);
        if (more.put(type, handler) != null) {
            throw twice(type.getSimpleName());
        }
        return new Handlers<>(byName, more);
    }

    /** Returns the event types that have a handler. */
    Set<String> types(EventMapping events) {
        return types(byName, byClass, events);
    }

    private static Set<String> types(Map<String, ?> byName, Map<Class<?>, ?> byClass, EventMapping events) {
        Set<String> types = new HashSet<>(byName.keySet());
        byClass.keySet().forEach(type -> types.addAll(events.classesOf(type).keySet()));
        return types;
    }

    public Map<String, BiFunction<T, Event, @Nullable T>> resolve(EventMapping events) {
        return choose(byName, byClass, events);
    }

    /** Returns the handler of each event type. Of those that could take it, that is the one for the narrowest class. */
    public static <H> Map<String, H> choose(Map<String, H> byName, Map<Class<?>, H> byClass, EventMapping events) {
        byClass.keySet().forEach(events::claimAll);
        var resolved = new HashMap<>(byName);
        for (String type : types(byName, byClass, events)) {
            List<Class<?>> taking = byClass.keySet().stream()
                    .filter(each -> events.classesOf(each).containsKey(type))
                    .toList();
            if (byName.containsKey(type)) {
                if (taking.stream().anyMatch(each -> events.classesOf(each).get(type) == each)) {
                    throw twice(type);
                }
                continue;
            }
            Class<?> narrowest = taking.stream()
                    .filter(each -> taking.stream().allMatch(other -> other.isAssignableFrom(each)))
                    .findFirst()
                    .orElseThrow(() -> twice(type));
            resolved.put(type, byClass.get(narrowest));
        }
        return resolved;
    }

    private static MillraceException twice(String type) {
        return Code.INVALID_CONFIGURATION.failure("there are two handlers for events of type " + type + "; keep one");
    }
}

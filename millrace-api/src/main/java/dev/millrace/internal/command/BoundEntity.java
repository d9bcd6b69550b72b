package dev.millrace.internal.command;

import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity with one instance's registry of events.
 *
 * @param handlers by event type
 */
record BoundEntity<T>(
        EntityDefinition<T> definition, EventMapping mapping, Map<String, BiFunction<T, Event, @Nullable T>> handlers) {

    static <T> BoundEntity<T> of(Entity<T> entity, EventMapping mapping) {
        EntityDefinition<T> definition = EntityDefinition.of(entity);
        if (definition.handlers().isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the entity " + definition.type().getSimpleName()
                            + " has no handler; add one with on(...), and use the entity that this returns");
        }
        var handlers = definition.handlers().resolve(mapping);
        handlers.keySet()
                .forEach(type -> mapping.checkIsPresentName(type, definition.isByTag() ? "" : definition.prefix()));
        return new BoundEntity<>(definition, mapping, handlers);
    }

    /** Returns the query for the events of an entity that goes by tag. */
    Criteria query(String tag) {
        return Criteria.of(List.of(new Criteria.Item(handlers.keySet(), Set.of(tag))));
    }

    @SuppressWarnings("NullAway") // A handler is given null while there is no state.
    @Nullable
    T apply(@Nullable T state, Event event) {
        var handler = handlers.get(event.type());
        try {
            return handler == null ? state : handler.apply(state, event);
        } catch (MillraceException e) {
            throw e;
        } catch (RuntimeException e) {
            throw Code.INVALID_INPUT.failure(
                    "the handler of " + definition.type().getSimpleName() + " for " + event.type() + " threw "
                            + e.getClass().getName() + " on event " + event.version() + " of stream " + event.stream()
                            + "; a handler must take every event that is stored, so fix it, and check rules in the command",
                    e);
        }
    }

    /** Describes what an entity's state depends on, beside its events. */
    String fingerprint(String subject) {
        Set<String> upcasts = mapping.upcastsOf(new Filter(definition.isByTag() ? "" : subject, handlers.keySet()));
        Set<Class<?>> code = new HashSet<>(List.of(definition.type()));

        definition
                .handlers()
                .byClass()
                .keySet()
                .forEach(type -> code.addAll(mapping.classesOf(type).values()));
        List<String> functions = Stream.concat(
                        definition.functions().entrySet().stream()
                                .map(each -> each.getKey() + FunctionDigest.of(each.getValue())),
                        mapping.events().upcasters().stream()
                                .filter(upcaster -> upcasts.contains(upcaster.toString()))
                                .map(upcaster -> upcaster + FunctionDigest.ofOnly(upcaster.change())))
                .sorted()
                .toList();
        return List.of(
                        definition.version(),
                        mapping.json().shapeOf(definition.type()),
                        new TreeSet<>(handlers.keySet()),
                        new TreeSet<>(upcasts),
                        functions,
                        code.stream().map(CodeDigest::of).sorted().toList())
                .toString();
    }
}

package dev.millrace.internal.command;

import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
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
        return handler == null ? state : handler.apply(state, event);
    }

    /** Describes what an entity's state depends on, beside its events. */
    String fingerprint(String subject) {
        Set<String> upcasts = mapping.upcastsOf(new Filter(definition.isByTag() ? "" : subject, handlers.keySet()));
        Set<Class<?>> code = new HashSet<>(List.of(definition.type()));
        definition.origins().forEach(origin -> code.addAll(List.of(origin.holder(), origin.caller())));
        definition
                .handlers()
                .byClass()
                .keySet()
                .forEach(type -> code.addAll(mapping.classesOf(type).values()));
        mapping.events().upcasters().stream()
                .filter(upcaster -> upcasts.contains(upcaster.toString()))
                .forEach(upcaster -> code.add(upcaster.change().getClass().getNestHost()));
        return List.of(
                        definition.version(),
                        mapping.json().shapeOf(definition.type()),
                        new TreeSet<>(handlers.keySet()),
                        new TreeSet<>(upcasts),
                        definition.origins().stream()
                                .map(EntityDefinition.CodeOrigin::call)
                                .toList(),
                        code.stream().map(CodeDigest::of).sorted().toList())
                .toString();
    }
}

package dev.millrace.internal.command;

import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.internal.definition.Handlers;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an {@link Entity} has been told.
 *
 * @param functions the application's own, by the type that each handles; the initial state's is under the empty name
 */
public record EntityDefinition<T>(
        String prefix,
        boolean isByTag,
        Class<T> type,
        Supplier<@Nullable T> initial,
        Handlers<T> handlers,
        int version,
        boolean hasSnapshots,
        Map<String, Object> functions) {

    public static <T> EntityDefinition<T> of(String prefix, boolean isByTag, Class<T> type) {
        return new EntityDefinition<>(prefix, isByTag, type, () -> null, Handlers.none(), 1, true, Map.of());
    }

    @SuppressWarnings("unchecked") // An entity holds the definition of its own type.
    public static <T> EntityDefinition<T> of(Entity<T> entity) {
        return entity.unwrap(EntityDefinition.class);
    }

    public EntityDefinition<T> withInitial(Entity.Initial<T> given) {
        return new EntityDefinition<>(
                prefix, isByTag, type, given::get, handlers, version, hasSnapshots, functionsWith("", given));
    }

    public EntityDefinition<T> withHandlers(Handlers<T> more, String eventType, Object handler) {
        return new EntityDefinition<>(
                prefix, isByTag, type, initial, more, version, hasSnapshots, functionsWith(eventType, handler));
    }

    public EntityDefinition<T> withVersion(int version) {
        return new EntityDefinition<>(prefix, isByTag, type, initial, handlers, version, hasSnapshots, functions);
    }

    public EntityDefinition<T> withoutSnapshots() {
        return new EntityDefinition<>(prefix, isByTag, type, initial, handlers, version, false, functions);
    }

    /** Makes an append to an entity's stream. The events of one that goes by tag get that tag. */
    public Append append(String id, EventMapping mapping, Object... events) {
        String subject = subject(id);
        Append append = mapping.append(subject, Expected.any(), events);
        return isByTag
                ? new Append(
                        append.stream(),
                        append.expected(),
                        append.events().stream()
                                .map(event -> event.withTags(subject))
                                .toList())
                : append;
    }

    /** Returns the stream or tag of the entity with an id. */
    String subject(@Nullable String id) {
        if (id == null || id.isEmpty()) {
            throw Code.INVALID_INPUT.failure("the id of the " + type.getSimpleName() + " is missing; give one");
        }
        return Names.checkId(isByTag ? "tag" : "stream id", prefix + id);
    }

    private Map<String, Object> functionsWith(String name, Object function) {
        var more = new TreeMap<>(functions);
        more.put(name, function);
        return more;
    }
}

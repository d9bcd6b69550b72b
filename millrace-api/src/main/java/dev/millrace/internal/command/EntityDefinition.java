package dev.millrace.internal.command;

import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.internal.definition.Handlers;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that an {@link Entity} has been told.
 *
 * @param origins where each of its functions came from, which tells its snapshots from those of other entities
 */
public record EntityDefinition<T>(
        String prefix,
        boolean isByTag,
        Class<T> type,
        Supplier<@Nullable T> initial,
        Handlers<T> handlers,
        int version,
        boolean hasSnapshots,
        List<CodeOrigin> origins) {

    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** The class that holds a function's code, and the call that handed it to the entity. */
    record CodeOrigin(Class<?> holder, Class<?> caller, String call) {}

    public static <T> EntityDefinition<T> of(String prefix, boolean isByTag, Class<T> type) {
        return new EntityDefinition<>(prefix, isByTag, type, () -> null, Handlers.none(), 1, true, List.of());
    }

    @SuppressWarnings("unchecked") // An entity holds the definition of its own type.
    public static <T> EntityDefinition<T> of(Entity<T> entity) {
        return entity.unwrap(EntityDefinition.class);
    }

    public EntityDefinition<T> withInitial(Supplier<@Nullable T> given) {
        return new EntityDefinition<>(
                prefix, isByTag, type, given, handlers, version, hasSnapshots, originsWith(given));
    }

    public EntityDefinition<T> withHandlers(Handlers<T> more, Object handler) {
        return new EntityDefinition<>(
                prefix, isByTag, type, initial, more, version, hasSnapshots, originsWith(handler));
    }

    public EntityDefinition<T> withVersion(int version) {
        return new EntityDefinition<>(prefix, isByTag, type, initial, handlers, version, hasSnapshots, origins);
    }

    public EntityDefinition<T> withoutSnapshots() {
        return new EntityDefinition<>(prefix, isByTag, type, initial, handlers, version, false, origins);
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

    private List<CodeOrigin> originsWith(Object function) {
        StackWalker.StackFrame call =
                STACK.walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() == EntityDefinition.class
                                || frame.getDeclaringClass() == Entity.class)
                        .findFirst()
                        .orElseThrow());
        var origin = new CodeOrigin(
                function.getClass().getNestHost(),
                call.getDeclaringClass(),
                call.getMethodName() + call.getDescriptor() + call.getByteCodeIndex());
        return Stream.concat(origins.stream(), Stream.of(origin)).toList();
    }
}

package dev.millrace.internal.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Mapping;
import dev.millrace.log.Append;
import dev.millrace.log.Event;
import dev.millrace.log.EventType;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which classes can be events, and what their types are called. */
public final class EventClasses {
    private static final ClassValue<Optional<String>> NAMES = new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
            EventType named = type.getAnnotation(EventType.class);
            if (named != null) {
                return Optional.of(named.value());
            }
            boolean isNameless = Mapping.isUntyped(type)
                    || type.isAnonymousClass()
                    || type.isSynthetic()
                    || Payload.class.isAssignableFrom(type)
                    || Expected.class.isAssignableFrom(type)
                    || List.of(Event.class, NewEvent.class, Append.class).contains(type);
            return isNameless ? Optional.empty() : Optional.of(type.getSimpleName());
        }
    };

    private EventClasses() {}

    /** Returns nothing for a class whose name says nothing of what happened, such as a map's. */
    static Optional<String> findName(Class<?> type) {
        return NAMES.get(type);
    }

    public static String nameOf(Class<?> type) {
        return findName(type)
                .orElseThrow(() -> Code.INVALID_INPUT.failure(
                        type.getName() + " is no type of event; use a record of your own, or name the type as in"
                                + " NewEvent.of(\"Paid\", data)"));
    }

    /** Returns a value's class; for an enum's constant with a body, the enum. */
    static Class<?> classOf(Object value) {
        return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    }

    /**
     * Returns the classes whose events are instances of a type: itself, what it permits, and those of the registered ones
     * that extend it.
     */
    public static List<Class<?>> expand(Class<?> type, Collection<Class<?>> registered) {
        List<Class<?>> found = Stream.concat(
                        permitted(type), registered.stream().filter(type::isAssignableFrom))
                .distinct()
                .toList();
        // Such events share one type, and their JSON tells them apart.
        return found.isEmpty() && type.isAnnotationPresent(JsonTypeInfo.class) ? List.of(type) : found;
    }

    /** Expands a type as {@link #expand} does, and refuses one of which some branch has no known class. */
    public static List<Class<?>> expandFully(Class<?> type, Collection<Class<?>> registered) {
        nameOf(type);
        List<Class<?>> found = expand(type, registered);
        Optional<Class<?>> empty = branches(type)
                .filter(branch -> found.stream().noneMatch(branch::isAssignableFrom))
                .findFirst();
        if (empty.isPresent()) {
            throw Code.INVALID_CONFIGURATION.failure("no event would be taken for "
                    + empty.get().getName() + ", which is abstract and not sealed;" + " seal it, or name its classes");
        }
        return found;
    }

    public static MillraceException clash(String name, Class<?> one, Class<?> other) {
        return Code.INVALID_CONFIGURATION.failure(
                one.getName() + " and " + other.getName() + " would both be events of type " + name
                        + "; give one another name with @EventType, and an alias for the events that it has stored");
    }

    private static Stream<Class<?>> permitted(Class<?> type) {
        return branches(type)
                .filter(each -> each.isEnum()
                        || !Modifier.isAbstract(each.getModifiers())
                        || (each.isAnnotationPresent(EventType.class) && each.isAnnotationPresent(JsonTypeInfo.class)));
    }

    private static Stream<Class<?>> branches(Class<?> type) {
        return type.isSealed() && !type.isEnum()
                ? Stream.concat(
                        Stream.of(type),
                        Arrays.stream(type.getPermittedSubclasses()).flatMap(EventClasses::branches))
                : Stream.of(type);
    }
}

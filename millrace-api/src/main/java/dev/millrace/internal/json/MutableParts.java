package dev.millrace.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds what makes a value behave otherwise than an equal copy would, once it is changed: a part that it reaches in two ways, or a
 * collection with rules of its own.
 */
final class MutableParts {

    private static final Set<Class<?>> PLAIN = Set.of(
            ArrayList.class,
            LinkedList.class,
            ArrayDeque.class,
            PriorityQueue.class,
            HashSet.class,
            LinkedHashSet.class,
            TreeSet.class,
            HashMap.class,
            LinkedHashMap.class,
            TreeMap.class,
            EnumMap.class,
            ConcurrentHashMap.class,
            CopyOnWriteArrayList.class);

    /** The classes behind {@code List.of}, {@code Stream.toList}, {@code emptyList}, {@code singleton} and the like. */
    private static final Pattern IMMUTABLE =
            Pattern.compile("java\\.util\\.(ImmutableCollections|Collections\\$(Empty|Singleton)).*");

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> unvisited = new ArrayDeque<>();
    private boolean hasPlainCollection;
    private @Nullable Class<?> view;

    private MutableParts() {}

    /** Says what is wrong and what to do about it, naming no value. Returns null if nothing is. */
    static @Nullable String faultOf(Object value) {
        var parts = new MutableParts();
        String fault = parts.visit(value);
        while (fault == null && !parts.unvisited.isEmpty()) {
            fault = parts.visit(parts.unvisited.remove());
        }
        return fault == null && parts.view != null && parts.hasPlainCollection
                ? "has a " + parts.view.getSimpleName()
                        + ", which may show another of its collections; copy it, as with List.copyOf"
                : fault;
    }

    private @Nullable String visit(Object part) {
        Class<?> type = part.getClass();
        if (isMutable(part) && !seen.add(part)) {
            return "refers to one " + type.getSimpleName()
                    + " twice, which would come back as two; refer to it by its key, or make it a record";
        }
        if (part instanceof Map<?, ?> map) {
            add(map.keySet());
            add(map.values());
            return visitCollection(part);
        } else if (part instanceof Collection<?> items) {
            add(items);
            return visitCollection(part);
        } else if (part instanceof Object[] items) {
            add(Arrays.asList(items));
        } else if (part instanceof Optional<?> optional) {
            optional.ifPresent(unvisited::add);
        } else if (!(part instanceof Enum || part instanceof Json || part instanceof JsonNode)) {
            JavaTypes.hierarchy(type)
                    .flatMap(each -> Values.FIELDS.get(each).stream())
                    .map(field -> Values.read(field, part))
                    .filter(Objects::nonNull)
                    .forEach(unvisited::add);
        }
        return null;
    }

    private @Nullable String visitCollection(Object part) {
        Class<?> type = part.getClass();
        if (!JavaTypes.isFromJdk(type) || isInOrderOfAccess(part)) {
            return "has a collection with rules of its own, a " + type.getName() + "; use a plain list, set or map";
        }
        if (PLAIN.contains(type) || part instanceof EnumSet) {
            hasPlainCollection = true;
        } else if (isMutable(part)) {
            view = type;
        }
        return null;
    }

    private void add(Collection<?> parts) {
        parts.stream().filter(Objects::nonNull).forEach(unvisited::add);
    }

    private static boolean isMutable(Object part) {
        Class<?> type = part.getClass();
        if (part instanceof Collection || part instanceof Map) {
            return !IMMUTABLE.matcher(type.getName()).matches();
        }
        if (JavaTypes.isFromJdk(type) || type.isArray()) {
            return type.isArray()
                    || part instanceof Date
                    || part instanceof Appendable
                    || part instanceof BitSet
                    || type.getPackageName().equals("java.util.concurrent.atomic");
        }
        return !(part instanceof Enum)
                && JavaTypes.hierarchy(type)
                        .flatMap(each -> Values.FIELDS.get(each).stream())
                        .anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
    }

    /** Nothing tells but trying it, on a copy. */
    @SuppressWarnings({"unchecked", "ReturnValueIgnored"})
    private static boolean isInOrderOfAccess(Object part) {
        if (!(part instanceof LinkedHashMap<?, ?> map)) {
            return false;
        }
        var copy = (Map<Integer, Integer>) map.clone();
        copy.clear();
        copy.put(1, 1);
        copy.put(2, 2);
        copy.get(1);
        return copy.keySet().iterator().next() == 2;
    }
}

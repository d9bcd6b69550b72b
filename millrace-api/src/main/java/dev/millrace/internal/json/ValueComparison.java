package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.json.Json;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what was read back from its JSON. It asks less than {@code equals}: arrays and classes without
 * {@code equals} are compared by their content, numbers by their value, and what is ignored on purpose is left out.
 */
final class ValueComparison {
    private final ObjectMapper mapper;
    private final boolean isWhole;
    private final Map<Class<?>, List<Field>> fields = new ConcurrentHashMap<>();

    private record Mismatch(String path, String fault) {
        Mismatch under(String step) {
            return new Mismatch(step + path, fault);
        }
    }

    /** @param isWhole whether to compare what is ignored on purpose too, and to trust no {@code equals} of the application's */
    ValueComparison(ObjectMapper mapper, boolean isWhole) {
        this.mapper = mapper;
        this.isWhole = isWhole;
    }

    /** Says where the two differ and what to do about it, naming no value. Returns null if they do not. */
    @Nullable
    String difference(Object given, @Nullable Object back) {
        Mismatch found = compare(given, back, Collections.newSetFromMap(new IdentityHashMap<>(4)));
        return found == null ? null : (found.path.isEmpty() ? "it" : found.path) + " " + found.fault;
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Mismatch compare(@Nullable Object first, @Nullable Object second, Set<Object> enclosing) {
        Object given = unwrapped(first);
        Object back = unwrapped(second);
        if (given == back) {
            return null;
        }
        if (given == null || back == null) {
            return changed();
        }
        if (isWhole && behavesOtherwise(given, back)) {
            return given instanceof Number
                    ? otherClass(given, back)
                    : new Mismatch(
                            "", "comes back in another order; declare it with its own type, and give it no comparator");
        }
        if (given instanceof Number one && back instanceof Number other && JavaTypes.isFromJdk(one.getClass())) {
            return sameNumber(one, other) ? null : changed();
        }
        if (given instanceof Json || given instanceof JsonNode) {
            return json(given).sameValue(json(back)) ? null : changed();
        }
        if (given instanceof Object[] one && back instanceof Object[] other) {
            return compareInOrder(Arrays.asList(one), Arrays.asList(other), enclosing);
        }
        if (given instanceof Set<?> one && back instanceof Set<?> other) {
            return compareInOrder(one, other, enclosing) == null
                    ? null
                    : compareInOrder(sorted(one), sorted(other), enclosing);
        }
        if (given instanceof Collection<?> one && back instanceof Collection<?> other) {
            return compareInOrder(one, other, enclosing);
        }
        if (given instanceof Map<?, ?> one && back instanceof Map<?, ?> other) {
            return compareMaps(one, other, enclosing);
        }
        Mismatch found = given.getClass() != back.getClass()
                ? otherClass(given, back)
                : JavaTypes.isFromJdk(given.getClass()) || given.getClass().isArray() || given instanceof Enum
                        ? changed()
                        : compareFields(given, back, enclosing);
        boolean mayBeEqual = !isWhole
                || JavaTypes.isFromJdk(given.getClass())
                || given.getClass().isArray();
        return found == null || (mayBeEqual && isEqual(given, back)) ? null : found;
    }

    /** Equal values of another class, or in a collection that sorts in another way, could lead to other results. */
    private static boolean behavesOtherwise(Object given, Object back) {
        if (given instanceof SortedSet<?> one) {
            return !(back instanceof SortedSet<?> other && Objects.equals(one.comparator(), other.comparator()));
        }
        if (given instanceof SortedMap<?, ?> one) {
            return !(back instanceof SortedMap<?, ?> other && Objects.equals(one.comparator(), other.comparator()));
        }
        if (given instanceof PriorityQueue<?> one) {
            return !(back instanceof PriorityQueue<?> other && Objects.equals(one.comparator(), other.comparator()));
        }
        return given instanceof Number && given.getClass() != back.getClass();
    }

    @SuppressWarnings(
            "ReferenceEquality") // A long list that has grown shares most of its items with what was read back.
    private @Nullable Mismatch compareInOrder(Collection<?> given, Collection<?> back, Set<Object> enclosing) {
        Object[] items = given.toArray();
        Object[] others = back.toArray();
        if (items.length != others.length) {
            return changed();
        }
        for (int i = 0; i < items.length; i++) {
            Mismatch found = items[i] == others[i] ? null : compare(items[i], others[i], enclosing);
            if (found != null) {
                return found.under("[]");
            }
        }
        return null;
    }

    private @Nullable Mismatch compareMaps(Map<?, ?> given, Map<?, ?> back, Set<Object> enclosing) {
        for (Map.Entry<?, ?> entry : given.entrySet()) {
            if (!back.containsKey(entry.getKey())) {
                return new Mismatch("", "comes back with other keys; declare their type, or use strings");
            }
            Mismatch found = compare(entry.getValue(), back.get(entry.getKey()), enclosing);
            if (found != null) {
                return found.under(".*");
            }
        }
        return given.size() == back.size() ? null : changed();
    }

    private @Nullable Mismatch compareFields(Object given, Object back, Set<Object> enclosing) {
        if (!enclosing.add(given)) {
            return null;
        }
        try {
            for (Field field : fields.computeIfAbsent(given.getClass(), this::stateOf)) {
                Mismatch found = compare(Values.read(field, given), Values.read(field, back), enclosing);
                if (found != null) {
                    return found.under("." + field.getName());
                }
            }
            return null;
        } finally {
            enclosing.remove(given);
        }
    }

    private List<Field> stateOf(Class<?> type) {
        ClassProperties properties = ClassProperties.of(mapper, type);
        return JavaTypes.hierarchy(type)
                .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                .filter(field -> isWhole || !isIgnored(field, properties))
                .filter(Field::trySetAccessible)
                .toList();
    }

    private static boolean isIgnored(Field field, ClassProperties properties) {
        return Modifier.isTransient(field.getModifiers())
                || field.isAnnotationPresent(JsonIgnore.class)
                || field.getType().isAnnotationPresent(JsonIgnoreType.class)
                || (properties.ignored().contains(field.getName())
                        && !properties.written().containsKey(field.getName()));
    }

    private boolean isEqual(Object given, Object back) {
        return Objects.deepEquals(back, given)
                || (given.getClass() == back.getClass()
                        && JavaTypes.isFromJdk(given.getClass())
                        && !hasEquals(given.getClass())
                        && json(given).equals(json(back)));
    }

    private List<?> sorted(Set<?> set) {
        record MapItem(String key, @Nullable Object item) {}
        return set.stream()
                .map(item -> new MapItem(json(item).toString(), item))
                .sorted(Comparator.comparing(MapItem::key))
                .map(MapItem::item)
                .toList();
    }

    private Json json(@Nullable Object value) {
        return JsonCodec.write(mapper, value);
    }

    private static boolean hasEquals(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .anyMatch(method -> method.getName().equals("equals") && method.getDeclaringClass() != Object.class);
    }

    private static boolean sameNumber(Number given, Number back) {
        try {
            return given.equals(back)
                    || new BigDecimal(given.toString()).compareTo(new BigDecimal(back.toString())) == 0;
        } catch (NumberFormatException notFinite) {
            return false;
        }
    }

    private static @Nullable Object unwrapped(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return unwrapped(optional.orElse(null));
        }
        return Json.NULL.equals(value) || (value instanceof JsonNode node && node.isNull()) ? null : value;
    }

    private static Mismatch changed() {
        return new Mismatch(
                "",
                "comes back changed or empty; let Jackson both write and read all of it, or mark it @JsonIgnore if it need"
                        + " not be kept");
    }

    private static Mismatch otherClass(Object given, Object back) {
        return new Mismatch(
                "",
                "is a " + given.getClass().getSimpleName() + " and comes back as a "
                        + back.getClass().getSimpleName()
                        + "; declare it with its own type, or put @JsonTypeInfo on the declared one");
    }
}

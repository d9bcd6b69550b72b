package dev.millrace.internal.json;

import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.millrace.json.Json;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives out copies of an application's value that share only what nobody can change. That costs far less than reading it again. */
public final class Copier {
    private static final Set<Class<?>> IMMUTABLE =
            Set.of(String.class, BigDecimal.class, BigInteger.class, UUID.class, Json.class);

    private Copier() {}

    /** Returns null unless the value is made of records, immutable values and lists of immutable values. */
    public static @Nullable Supplier<?> of(@Nullable Object value) {
        if (isImmutable(value)) {
            return () -> value;
        }
        if (value instanceof ArrayList<?> list
                && list.getClass() == ArrayList.class
                && list.stream().allMatch(Copier::isImmutable)) {
            List<?> items = new ArrayList<>(list);
            return () -> new ArrayList<>(items);
        }
        return value instanceof Record record && isOpen(record) ? ofRecord(record) : null;
    }

    private static @Nullable Supplier<?> ofRecord(Record record) {
        List<Supplier<?>> parts = new ArrayList<>();
        for (Object part : Values.of(record)) {
            Supplier<?> copier = of(part);
            if (copier == null) {
                return null;
            }
            parts.add(copier);
        }
        try {
            Constructor<?> constructor = Values.canonicalConstructor(record.getClass());
            Supplier<?> copier = () -> {
                try {
                    return constructor.newInstance(
                            parts.stream().map(Supplier::get).toArray());
                } catch (ReflectiveOperationException e) {
                    throw new IllegalStateException(e);
                }
            };
            // A constructor may change or refuse what it has made itself.
            return Values.equal(record, copier.get()) ? copier : null;
        } catch (IllegalStateException e) {
            return null;
        }
    }

    @SuppressWarnings("ReferenceEquality") // An immutable collection is its own copy.
    private static boolean isImmutable(@Nullable Object value) {
        if (value instanceof Record record) {
            return isOpen(record) && Arrays.stream(Values.of(record)).allMatch(Copier::isImmutable);
        }
        if (value instanceof Collection<?> items) {
            return holdsOnlyImmutables(items)
                    && items == (items instanceof Set ? Set.copyOf(items) : List.copyOf(items));
        }
        if (value instanceof Map<?, ?> map) {
            return holdsOnlyImmutables(map.keySet()) && holdsOnlyImmutables(map.values()) && map == Map.copyOf(map);
        }
        return value == null
                || value instanceof Enum
                || IMMUTABLE.contains(value.getClass())
                || ClassUtil.primitiveType(value.getClass()) != null
                || value.getClass().getPackageName().equals("java.time");
    }

    private static boolean holdsOnlyImmutables(Collection<?> items) {
        return items.stream().allMatch(item -> item != null && isImmutable(item));
    }

    private static boolean isOpen(Record record) {
        return Values.FIELDS.get(record.getClass()).size() == record.getClass().getRecordComponents().length;
    }
}

package dev.millrace.internal.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a final class the equality and spelling of a record. Unlike a record, such a class can gain a property compatibly. */
public final class Values {
    /** The fields that a class declares for its instances, as far as they can be read. */
    public static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                    .toList();
        }
    };

    private Values() {}

    public static boolean equal(Object value, @Nullable Object other) {
        return other != null && value.getClass() == other.getClass() && Arrays.equals(of(value), of(other));
    }

    public static int hash(Object value) {
        return Arrays.hashCode(of(value));
    }

    public static String describe(Object value) {
        return FIELDS.get(value.getClass()).stream()
                .map(field -> field.getName() + "=" + read(field, value))
                .collect(Collectors.joining(", ", value.getClass().getSimpleName() + "[", "]"));
    }

    /** Reads a field that has been made accessible. */
    public static @Nullable Object read(Field field, Object value) {
        try {
            return field.get(value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns a record's canonical constructor, made accessible. */
    static <T> Constructor<T> canonicalConstructor(Class<T> record) {
        try {
            Constructor<T> constructor = record.getDeclaredConstructor(Arrays.stream(record.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    static Object[] of(Object value) {
        return FIELDS.get(value.getClass()).stream()
                .map(field -> read(field, value))
                .toArray();
    }
}

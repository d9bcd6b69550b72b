package dev.millrace.internal.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the types that Jackson, without an application's modules, writes and reads one part at a time, each part by its
 * value alone: records without annotations of Jackson's, made of such records, simple values, lists, sets and maps.
 */
final class PlainRecords {
    private static final Set<Type> CONTAINERS = Set.of(List.class, Set.class, Map.class);
    private static final Set<Class<?>> VALUES = Set.of(String.class, BigDecimal.class, BigInteger.class, UUID.class);

    private final ObjectMapper mapper;

    PlainRecords(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    boolean isPlain(Class<?> type) {
        return type.isRecord() && isPlain(type, true, Set.of());
    }

    /** Returns whether a type is a list of plain values that nobody can change. */
    boolean isListOfImmutables(Type type) {
        return type instanceof ParameterizedType list
                && list.getRawType() == List.class
                && isPlain(list.getActualTypeArguments()[0], false, Set.of());
    }

    /** Returns whether two immutable plain values are the same in every field, whatever their {@code equals} says. */
    static boolean areSame(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Record && other != null && one.getClass() == other.getClass()) {
            return Values.FIELDS.get(one.getClass()).stream()
                    .allMatch(field -> areSame(Values.read(field, one), Values.read(field, other)));
        }
        return Objects.equals(one, other);
    }

    private boolean isPlain(Type type, boolean mayHaveContainers, Set<Class<?>> enclosing) {
        if (type instanceof ParameterizedType container) {
            return mayHaveContainers
                    && CONTAINERS.contains(container.getRawType())
                    && Arrays.stream(container.getActualTypeArguments())
                            .allMatch(each -> isPlain(each, true, enclosing));
        }
        if (!(type instanceof Class<?> plain) || enclosing.contains(plain) || isAnnotated(plain)) {
            return false;
        }
        if (!plain.isRecord()) {
            return isSimple(plain);
        }
        Set<Class<?>> within = new HashSet<>(enclosing);
        within.add(plain);
        return writesJustItsComponents(plain)
                && Arrays.stream(plain.getRecordComponents())
                        .allMatch(each -> isPlain(each.getGenericType(), mayHaveContainers, within));
    }

    private boolean writesJustItsComponents(Class<?> type) {
        Map<String, BeanPropertyDefinition> written =
                ClassProperties.of(mapper, type).written();
        RecordComponent[] components = type.getRecordComponents();
        return written.size() == components.length
                && Values.FIELDS.get(type).size() == components.length
                && Arrays.stream(components)
                        .allMatch(each -> written.containsKey(each.getName())
                                && written.get(each.getName())
                                        .getAccessor()
                                        .getMember()
                                        .equals(each.getAccessor()));
    }

    /** A {@code char} is left out, since as a property a blank one counts as missing. */
    private static boolean isSimple(Class<?> type) {
        return type.isEnum()
                || VALUES.contains(type)
                || (ClassUtil.primitiveType(type) != null && type != char.class)
                || (type.getPackageName().equals("java.time") && !type.isArray() && !type.isInterface());
    }

    private static boolean isAnnotated(Class<?> type) {
        return JavaTypes.elements(type)
                .flatMap(element -> JavaTypes.annotations(element).stream())
                .anyMatch(each -> each.annotationType().getName().contains(".jackson."));
    }
}

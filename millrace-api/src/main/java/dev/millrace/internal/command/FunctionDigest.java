package dev.millrace.internal.command;

import dev.millrace.internal.json.Values;
import dev.millrace.json.Json;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a function of the application's by its code, and by the values and objects that it has captured. Two functions with
 * one description give the same results, unless they depend on a static variable or on a library. For one thread.
 */
final class FunctionDigest {

    private static final int MOST_VALUES = 10_000;
    private static final int MOST_DEPTH = 8;

    private final Class<?> holder;
    private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
    private int values;

    private FunctionDigest(Class<?> holder) {
        this.holder = holder;
    }

    static String of(Object function) {
        return CodeDigest.ofText(new FunctionDigest(function.getClass().getNestHost()).describe(function));
    }

    /** Describes a function that is known by its place, as an upcaster is, so that it need not say which lambda it is. */
    static String ofOnly(Object function) {
        var digest = new FunctionDigest(function.getClass().getNestHost());
        return CodeDigest.ofText(CodeDigest.of(digest.holder) + digest.fieldsOf(function));
    }

    private String describe(@Nullable Object value) {
        if (value == null || ++values > MOST_VALUES || enclosing.size() > MOST_DEPTH || !enclosing.add(value)) {
            return "";
        }
        try {
            return contentOf(value);
        } finally {
            enclosing.remove(value);
        }
    }

    private String contentOf(Object value) {
        Class<?> type = value.getClass();
        if (type.isHidden()) {
            return nameOfLambda(value) + CodeDigest.of(type.getNestHost()) + fieldsOf(value);
        } else if (value instanceof Enum<?> constant) {
            return CodeDigest.of(constant.getDeclaringClass()) + constant.name();
        } else if (value instanceof Class<?> named) {
            return CodeDigest.of(named);
        } else if (value instanceof Map<?, ?> map) {
            return describe(map.entrySet());
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return describe(entry.getKey()) + "=" + describe(entry.getValue());
        } else if (value instanceof Optional<?> optional) {
            return describe(optional.orElse(null));
        } else if (value instanceof Collection<?> items) {
            Stream<String> each =
                    Arrays.stream(items.toArray()).limit(MOST_VALUES).map(this::describe);
            return (value instanceof Set ? each.sorted() : each).toList().toString();
        } else if (type.isArray()) {
            return IntStream.range(0, Math.min(Array.getLength(value), MOST_VALUES))
                    .mapToObj(i -> describe(Array.get(value, i)))
                    .toList()
                    .toString();
        } else if (isPlainValue(value)) {
            return Json.of(value.toString()).toString();
        }
        // A library's object, such as a pool or a logger, has state that differs in every process.
        return value instanceof Record || CodeDigest.areTogether(type, holder)
                ? CodeDigest.of(type) + fieldsOf(value)
                : type.getName();
    }

    private String fieldsOf(Object value) {
        return Stream.<Class<?>>iterate(value.getClass(), Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Values.FIELDS.get(type).stream())
                .map(field -> describe(Values.read(field, value)))
                .toList()
                .toString();
    }

    private static boolean isPlainValue(Object value) {
        String where = value.getClass().getPackageName();
        return value instanceof String
                || value instanceof Boolean
                || value instanceof Character
                || value instanceof UUID
                || value instanceof Locale
                || value instanceof Currency
                || value instanceof Pattern
                || value instanceof Json
                || (value instanceof Number && !where.startsWith("java.util.concurrent"))
                || (where.equals("java.time") && !(value instanceof InstantSource));
    }

    /** Only a serializable lambda says what it calls. Any other is known only within this process. */
    private static String nameOfLambda(Object lambda) {
        String local = CodeDigest.THIS_PROCESS + lambda.getClass().getName();
        try {
            Method writeReplace = lambda.getClass().getDeclaredMethod("writeReplace");
            if (writeReplace.trySetAccessible() && writeReplace.invoke(lambda) instanceof SerializedLambda named) {
                return named.getImplClass() + "." + named.getImplMethodName() + named.getImplMethodSignature();
            }
            return local;
        } catch (ReflectiveOperationException notSerializable) {
            return local;
        }
    }
}

package dev.millrace.internal.json;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts between an application's types and JSON, with the application's Jackson modules. It writes only what it can read
 * back equal, and reads no missing property as zero. Millrace's own records do not pass through it.
 */
public final class Mapping {
    public static final Mapping DEFAULT = new Mapping(List.of());

    private final ObjectMapper mapper;

    private final boolean hasModules;
    private final ValueComparison comparison;
    private final ValueComparison wholeComparison;
    private final Map<Class<?>, Optional<TypeShape>> shapes = new ConcurrentHashMap<>();

    /** A value's JSON, and the value as a reader of that JSON gets it. */
    public record Written<T>(Json json, T value) {}

    private Mapping(List<Module> modules) {
        mapper = JsonCodec.builder(Limits.NESTING_DEPTH)
                // Or the application's own JavaTimeModule would be dropped.
                .disable(MapperFeature.IGNORE_DUPLICATE_MODULE_REGISTRATIONS)
                // A set keeps its order, so that a document is written alike before and after it was stored.
                .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
                // A number says nothing of its unit, or of the constant that it once stood for.
                .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .withCoercionConfig(
                        LogicalType.Boolean,
                        config -> config.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
                .addModule(TimeReader.module())
                .addModule(StrictReader.module())
                .addModules(modules)
                .build();
        comparison = new ValueComparison(mapper, false);
        wholeComparison = new ValueComparison(mapper, true);
        hasModules = !modules.isEmpty();
    }

    public static Mapping with(List<Module> modules) {
        return modules.isEmpty() ? DEFAULT : new Mapping(modules);
    }

    /** Returns whether a class is a mere holder of data, such as a map, a string or {@link Json}, and no type of the application. */
    public static boolean isUntyped(Class<?> type) {
        return type == Json.class
                || type.isArray()
                || JavaTypes.isFromJdk(type)
                || JavaTypes.isFromJackson(type)
                || Map.class.isAssignableFrom(type)
                || Collection.class.isAssignableFrom(type);
    }

    /**
     * Writes a value that will be read as the given type.
     *
     * @throws MillraceException {@code invalid_input} if it would not be read back equal
     */
    public <T> Written<T> write(T value, Class<? extends T> type) {
        Json json = writeUnchecked(value);
        if (value == null || value instanceof Json || isUntyped(type)) {
            return new Written<>(json, value);
        }
        return new Written<>(json, readBack(value, json, type, comparison));
    }

    /** Writes a value as {@link #write} does, but refuses to leave out even what is transient or ignored, or how its parts are shared. */
    public <T> Json writeWhole(T value, Class<T> type) {
        Json json = writeUnchecked(value);
        String fault = MutableParts.faultOf(value);
        if (fault != null) {
            throw refusal(value, fault, null);
        }
        readBack(value, json, type, wholeComparison);
        return json;
    }

    private <T> T readBack(T value, Json json, Class<? extends T> type, ValueComparison comparison) {
        T back;
        try {
            back = read(json, type);
        } catch (MillraceException e) {
            throw refusal(value, "could not be read back: " + e.getMessage(), e);
        }
        String difference = comparison.difference(value, back);
        if (difference != null) {
            throw refusal(value, "would not be read back equal: " + difference, null);
        }
        return back;
    }

    /** Returns what spares a fold most of the work of {@link #write}, if the type allows. A module could write it in any way. */
    public <T> Optional<RecordRewriter<T>> rewriterOf(Class<T> type) {
        return hasModules ? Optional.empty() : RecordRewriter.of(type, mapper, comparison);
    }

    /** Writes a value that is not going to be stored, or has been checked. */
    public Json writeUnchecked(@Nullable Object value) {
        return value instanceof Json json ? json : JsonCodec.write(mapper, value);
    }

    /**
     * Reads a value. Properties that the type lacks are ignored, and those that the JSON lacks are null.
     *
     * @throws MillraceException {@code invalid_input} if the JSON lacks a primitive, or if both of the above are the case,
     *     as they are after a renaming
     */
    public <T> T read(Json json, Class<T> type) {
        return type == Json.class ? type.cast(json) : JsonCodec.read(mapper, json.bytes(), type);
    }

    /** Returns nothing for a type that takes any object, such as {@link Json} or a map. */
    public Optional<TypeShape> shapeOf(Class<?> type) {
        return shapes.computeIfAbsent(type, each -> ShapeFinder.find(mapper, each));
    }

    private static MillraceException refusal(Object value, String fault, @Nullable Throwable cause) {
        return Code.INVALID_INPUT.failure(
                "the " + value.getClass().getSimpleName() + " was not stored, because it " + fault, cause);
    }
}

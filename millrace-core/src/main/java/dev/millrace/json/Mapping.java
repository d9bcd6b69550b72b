package dev.millrace.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Converts between an application's types and JSON. For Millrace's own modules. */
public final class Mapping {
    public static final Mapping DEFAULT = new Mapping();

    private final ObjectMapper mapper = JsonCodec.MAPPER;
    private final Map<Class<?>, Optional<TypeShape>> shapes = new ConcurrentHashMap<>();

    private Mapping() {}

    public Json write(Object value) {
        return Json.of(value);
    }

    public <T> T read(Json json, Class<T> type) {
        return json.as(type);
    }

    /** Returns nothing for a type that takes any object, such as {@link Json} or a map. */
    public Optional<TypeShape> shapeOf(Class<?> type) {
        return shapes.computeIfAbsent(type, each -> ShapeFinder.find(mapper, each));
    }
}

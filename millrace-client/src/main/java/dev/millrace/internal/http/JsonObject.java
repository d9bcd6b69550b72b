package dev.millrace.internal.http;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.json.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that Jackson has bound to a map of {@link Json}. It is for users' data, whose numbers must keep their
 * notation, which they do not in a {@code JsonNode}.
 */
public final class JsonObject {
    private final Map<String, Json> properties;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    JsonObject(Map<String, Json> properties) {
        properties.replaceAll((name, value) -> orNull(value));
        this.properties = Collections.unmodifiableMap(properties);
    }

    /** Reads an object. Any other value gives an object without properties. */
    public static JsonObject of(Json json) {
        return json.isObject() ? json.as(JsonObject.class) : new JsonObject(new HashMap<>());
    }

    /** Returns a string's content, or the JSON text of any other value. */
    public static String text(Json value) {
        return isString(value) ? value.as(String.class) : value.toString();
    }

    public static boolean isString(Json value) {
        return value.bytes()[0] == '"';
    }

    public static boolean isNumber(Json value) {
        return value.bytes()[0] == '-' || Character.isDigit(value.bytes()[0]);
    }

    public static boolean isArray(Json value) {
        return value.bytes()[0] == '[';
    }

    /** Returns an array's elements, or none for any other value. */
    public static List<Json> elements(Json value) {
        return isArray(value)
                ? Stream.of(value.as(Json[].class)).map(JsonObject::orNull).toList()
                : List.of();
    }

    /** Returns a property, or JSON's null if it is missing. */
    public Json get(String name) {
        return properties.getOrDefault(name, Json.NULL);
    }

    public String text(String name) {
        return text(get(name));
    }

    public boolean has(String name) {
        return properties.containsKey(name);
    }

    /** Returns the properties in order. */
    @JsonValue
    public Map<String, Json> properties() {
        return properties;
    }

    private static Json orNull(@Nullable Json value) {
        return value == null ? Json.NULL : value;
    }
}

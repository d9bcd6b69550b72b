package dev.millrace.server.http.message;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A JSON object of a request's body, checked against the properties that it may have. Values are copied and never
 * built into a tree, so they keep every digit and character, take no more memory than their text, and the limit on nesting
 * applies to each by itself.
 */
public final class BodyObject {
    private static final int SCALARS_BYTES = 256 << 10;

    private final String path;
    private final Map<String, Json> values = new HashMap<>();
    private final Map<String, List<BodyObject>> lists = new HashMap<>();
    private final Map<String, BodyObject> objects = new HashMap<>();

    /**
     * The properties that an object may have.
     *
     * @param lists those that are arrays of objects, with the shape of the elements
     * @param objects those that are objects, with their shapes
     * @param refusals what to say about those that belong to another call
     */
    public record Allowed(
            List<String> values,
            Map<String, Allowed> lists,
            Map<String, Allowed> objects,
            Map<String, String> refusals) {
        public static Allowed of(String... values) {
            return new Allowed(List.of(values), Map.of(), Map.of(), Map.of());
        }

        public Allowed withList(String name, Allowed elements) {
            return new Allowed(values, plus(lists, name, elements), objects, refusals);
        }

        public Allowed withObject(String name, Allowed shape) {
            return new Allowed(values, lists, plus(objects, name, shape), refusals);
        }

        public Allowed refusing(String name, String why) {
            return new Allowed(values, lists, objects, plus(refusals, name, why));
        }

        private List<String> names() {
            return Stream.of(values, lists.keySet(), objects.keySet())
                    .flatMap(Collection::stream)
                    .toList();
        }

        private static <V> Map<String, V> plus(Map<String, V> known, String name, V value) {
            var more = new LinkedHashMap<>(known);
            more.put(name, value);
            return more;
        }
    }

    private BodyObject(String path) {
        this.path = path;
    }

    /** Reads the object at the parser's current token. */
    public static BodyObject read(JsonParser parser, Allowed shape) throws IOException {
        return new BodyObject("").fill(parser, shape, new HashMap<>());
    }

    /** Returns whether the property is present, even as null. */
    public boolean has(String name) {
        return values.containsKey(name) || lists.containsKey(name) || objects.containsKey(name);
    }

    /** Returns a property's value, or nothing if it is missing or null. */
    public Optional<Json> json(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isNull());
    }

    public Optional<String> text(String name) {
        return json(name).map(value -> {
            if (!isText(value)) {
                throw wrong(name, "a string");
            }
            return value.as(String.class);
        });
    }

    /** Returns a string's content, or the JSON text of any other value. */
    public Optional<String> spelling(String name) {
        return json(name).map(value -> isText(value) ? value.as(String.class) : value.toString());
    }

    public boolean flag(String name) {
        return json(name)
                .map(value -> {
                    if (!List.of("true", "false").contains(value.toString())) {
                        throw wrong(name, "true or false");
                    }
                    return value.as(Boolean.class);
                })
                .orElse(false);
    }

    /** Reads a value of a shape of its own. */
    public <T> Optional<T> value(String name, Class<T> type, String expected) {
        try {
            return json(name).map(value -> value.as(type));
        } catch (MillraceException e) {
            throw wrong(name, expected);
        }
    }

    public String requiredText(String name) {
        return text(name).orElseThrow(() -> missing(name));
    }

    public Optional<Instant> time(String name) {
        return spelling(name).map(text -> Times.parse(text).orElseThrow(() -> wrong(name, Times.FORMS)));
    }

    /** Returns the values for SQL's {@code ?} marks; none if they are missing. */
    public List<Object> parameters(String name) {
        return json(name).map(array -> parameters(path(name), array)).orElse(List.of());
    }

    /** Reads an array of strings, exact numbers, booleans and nulls, and for {@code IN}, arrays of those. */
    static List<Object> parameters(String name, Json array) {
        List<Object> parameters = array(name, array);
        if (parameters.stream()
                .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                .anyMatch(value -> value instanceof Map || value instanceof List)) {
            throw HttpErrors.invalid(
                    name + " must be an array of strings, numbers, booleans and nulls, or for IN arrays of those");
        }
        return parameters;
    }

    private static List<Object> array(String name, Json array) {
        if (array.size() > SCALARS_BYTES) {
            throw HttpErrors.invalid(name + " is larger than " + (SCALARS_BYTES >> 10) + " KiB; give fewer");
        }
        if (array.bytes()[0] != '[') {
            throw HttpErrors.invalid(name + " must be an array");
        }
        return Arrays.asList(array.as(Object[].class));
    }

    /** Returns an array's strings; none if it is missing. */
    public List<String> texts(String name) {
        List<Object> texts = json(name).map(array -> array(path(name), array)).orElse(List.of());
        if (!texts.stream().allMatch(String.class::isInstance)) {
            throw wrong(name, "an array of strings");
        }
        return texts.stream().map(String.class::cast).toList();
    }

    public Optional<BodyObject> object(String name) {
        return Optional.ofNullable(objects.get(name));
    }

    public List<BodyObject> list(String name) {
        return Optional.ofNullable(lists.get(name)).orElseThrow(() -> missing(name));
    }

    public MillraceException missing(String name) {
        return HttpErrors.invalid("the body lacks " + path(name) + "; add it");
    }

    public MillraceException wrong(String name, String expected) {
        return HttpErrors.invalid(path(name) + " must be " + expected);
    }

    /** Runs a conversion, and adds this object's path in the body to any failure. */
    public <T> T locating(Supplier<T> maker) {
        try {
            return maker.get();
        } catch (MillraceException e) {
            throw path.isEmpty() ? e : new MillraceException(e.code(), path + ": " + e.getMessage(), e);
        }
    }

    public String path(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private BodyObject fill(JsonParser parser, Allowed shape, Map<String, Integer> counts) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            throw HttpErrors.invalid((path.isEmpty() ? "the body" : path) + " must be a JSON object");
        }
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            Allowed elements = shape.lists().get(name);
            if (has(name)) {
                throw HttpErrors.invalid("the body has " + path(name) + " twice; give it once");
            } else if (elements != null) {
                lists.put(name, readList(parser, name, elements, counts));
            } else if (shape.objects().containsKey(name)) {
                objects.put(
                        name,
                        new BodyObject(path(name))
                                .fill(parser, requireNonNull(shape.objects().get(name)), counts));
            } else if (shape.values().contains(name)) {
                values.put(name, JsonCodec.copy(parser));
            } else if (shape.refusals().containsKey(name)) {
                throw HttpErrors.invalid(requireNonNull(shape.refusals().get(name)));
            } else {
                throw HttpErrors.unknown("property", path(name), shape.names());
            }
        }
        return this;
    }

    private List<BodyObject> readList(JsonParser parser, String name, Allowed elements, Map<String, Integer> counts)
            throws IOException {
        if (!parser.isExpectedStartArrayToken()) {
            throw wrong(name, "an array of objects");
        }
        var list = new ArrayList<BodyObject>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (counts.merge(name, 1, Integer::sum) > Limits.APPEND_EVENTS) {
                throw Code.TOO_LARGE.failure("the body has over 1,000 items in " + name + "; send fewer at a time");
            }
            list.add(new BodyObject(path(name) + "[" + list.size() + "]").fill(parser, elements, counts));
        }
        return list;
    }

    private static boolean isText(Json value) {
        return value.bytes()[0] == '"';
    }
}

package dev.millrace.internal.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows a path such as {@code a.b} into a document, by the rules for fields' names. Values keep their spelling. */
public final class PropertyPath {
    private final Json document;
    private final String path;

    /** Whether the walk ends at the first array that has elements, and finds those. */
    private final boolean seeksArray;

    private final List<Span> found = new ArrayList<>();
    private @Nullable Span array;

    private record Span(int start, int end) {}

    private PropertyPath(Json document, String path, boolean seeksArray) {
        this.document = document;
        this.path = path;
        this.seeksArray = seeksArray;
        try (JsonParser parser = JsonCodec.parser(document.bytes())) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                walk(parser, "");
            }
        } catch (IOException pastTheParsersLimits) {
            // Such a document fits no field either.
            found.clear();
            array = null;
        }
    }

    /** Returns the value at a path, unless it is null. If arrays lie on the way, it is the array of what their objects have. */
    static Optional<Json> read(Json document, String path) {
        var walked = new PropertyPath(document, path, false);
        List<Json> values = walked.found.stream()
                .map(span -> Json.trusted(Arrays.copyOfRange(document.bytes(), span.start, span.end)))
                .filter(value -> !value.isNull())
                .toList();
        if (values.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                walked.array == null && values.size() == 1
                        ? values.get(0)
                        : Json.trusted(values.stream()
                                .map(Json::toString)
                                .collect(Collectors.joining(",", "[", "]"))
                                .getBytes(UTF_8)));
    }

    /** Passes on the document once for each element of the arrays at a path or on the way to it, with that in its array's place. */
    public static void unnest(Json document, String path, Consumer<Json> receiver) {
        var walked = new PropertyPath(document, path, true);
        Span array = walked.array;
        if (array == null) {
            receiver.accept(document);
            return;
        }
        byte[] whole = document.bytes();
        for (Span element : walked.found) {
            int length = element.end - element.start;
            byte[] piece = ByteBuffer.allocate(whole.length - (array.end - array.start) + length)
                    .put(whole, 0, array.start)
                    .put(whole, element.start, length)
                    .put(whole, array.end, whole.length - array.end)
                    .array();
            unnest(Json.trusted(piece), path, receiver);
        }
    }

    /** @param at the path of the parser's current value, which is this one's or leads to it */
    private void walk(JsonParser parser, String at) throws IOException {
        int start = offset(parser.currentTokenLocation());
        if (parser.isExpectedStartArrayToken() && (seeksArray || !at.equals(path))) {
            walkArray(parser, at, start);
        } else if (at.equals(path) && !seeksArray) {
            found.add(skip(parser));
        } else if (parser.isExpectedStartObjectToken()) {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                String within = at.isEmpty() ? name : at + "." + name;
                parser.nextToken();
                if ((path.equals(within) || path.startsWith(within + ".")) && !(seeksArray && array != null)) {
                    walk(parser, within);
                } else {
                    parser.skipChildren();
                }
            }
        }
    }

    private void walkArray(JsonParser parser, String at, int start) throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (seeksArray) {
                found.add(skip(parser));
            } else {
                walk(parser, at);
            }
        }
        if (!found.isEmpty()) {
            array = new Span(start, offset(parser.currentLocation()));
        }
    }

    private Span skip(JsonParser parser) throws IOException {
        int start = offset(parser.currentTokenLocation());
        parser.skipChildren().finishToken();
        return new Span(start, Math.min(offset(parser.currentLocation()), document.size()));
    }

    private static int offset(JsonLocation location) {
        return (int) location.getByteOffset();
    }
}

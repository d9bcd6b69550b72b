package dev.millrace.server.importer.dedup;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.server.importer.parse.NumberFormats;
import dev.millrace.server.importer.parse.TimeFormats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One text for all spellings of a JSON value: whatever the order of properties, the escapes, the notation of numbers and
 * the offset of times. Derived ids are made from it and stored, so it must never change.
 */
public final class CanonicalJson {
    private CanonicalJson() {}

    public static String of(Json json) {
        return of(json, UnaryOperator.identity());
    }

    /** @param names applied to the names of the outermost properties */
    static String of(Json json, UnaryOperator<String> names) {
        try (JsonParser parser = JsonCodec.parser(json.bytes())) {
            parser.nextToken();
            return of(parser, names);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String of(JsonParser parser, UnaryOperator<String> names) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            return delimited(TimeFormats.canonical(parser.getText()));
        }
        if (token.isScalarValue()) {
            return token.isNumeric() ? NumberFormats.canonical(parser.getText()) : parser.getText();
        }
        List<String> parts = new ArrayList<>();
        while (!parser.nextValue().isStructEnd()) {
            String name = token == JsonToken.START_ARRAY ? "" : delimited(names.apply(parser.currentName()));
            parts.add(name + of(parser, UnaryOperator.identity()));
        }
        if (token == JsonToken.START_ARRAY) {
            return "[" + String.join(",", parts) + "]";
        }
        Collections.sort(parts);
        return "{" + String.join(",", parts) + "}";
    }

    private static String delimited(String text) {
        return "\"" + text.length() + ":" + text;
    }
}

package dev.millrace.server.importer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value that is taken apart by slicing its text, so that each part keeps its exact spelling. It needs no object
 * mapper, whose start would be most of a short command's time. Not safe for use by several threads.
 */
public final class Value {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Limits.DOCUMENT_BYTES)
                    .maxNameLength(Limits.DOCUMENT_BYTES)
                    .build())
            .build();

    private final Json json;
    private @Nullable Map<String, Value> members;

    public Value(Json json) {
        this.json = json;
    }

    public Json json() {
        return json;
    }

    public boolean isNull() {
        return json.isNull();
    }

    public boolean isObject() {
        return json.isObject();
    }

    public boolean isArray() {
        return first() == '[';
    }

    public boolean isText() {
        return first() == '"';
    }

    public boolean isNumber() {
        return first() == '-' || Character.isDigit(first());
    }

    public boolean isTrue() {
        return first() == 't';
    }

    /** Returns a member, or JSON's null if this is no object or lacks it. */
    public Value get(String name) {
        Value member = members().get(name);
        return member == null ? new Value(Json.NULL) : member;
    }

    /** Returns the members in order; none unless this is an object. */
    public Map<String, Value> members() {
        if (members == null) {
            Map<String, Value> found = new LinkedHashMap<>();
            if (isObject()) {
                slice(found::put);
            }
            members = found;
        }
        return members;
    }

    /** Returns the elements in order; none unless this is an array. */
    public List<Value> elements() {
        List<Value> found = new ArrayList<>();
        if (isArray()) {
            slice((name, element) -> found.add(element));
        }
        return found;
    }

    /** Returns the characters of a string, or else the JSON text. */
    public String text() {
        String spelled = json.toString();
        if (!isText()) {
            return spelled;
        }
        if (spelled.indexOf('\\') < 0) {
            return spelled.substring(1, spelled.length() - 1);
        }
        try (JsonParser parser = FACTORY.createParser(spelled)) {
            return parser.nextTextValue();
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    public long asLong() {
        return Long.parseLong(text());
    }

    public long asLong(long ifNull) {
        return isNull() ? ifNull : asLong();
    }

    public double asDouble() {
        return Double.parseDouble(text());
    }

    @Override
    public String toString() {
        return json.toString();
    }

    private char first() {
        return json.size() == 0 ? ' ' : (char) json.bytes()[0];
    }

    private void slice(BiConsumer<String, Value> each) {
        try (JsonParser parser = FACTORY.createParser(json.bytes())) {
            parser.nextToken();
            while (!parser.nextValue().isStructEnd()) {
                String name = Objects.toString(parser.currentName(), "");
                int from = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren().finishToken();
                int to = (int) parser.currentLocation().getByteOffset();
                each.accept(name, new Value(Json.trusted(Arrays.copyOfRange(json.bytes(), from, to))));
            }
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    private static MillraceException malformed(IOException cause) {
        return new MillraceException(Code.INVALID_INPUT, "the answer is not valid JSON; check the server's URL", cause);
    }
}

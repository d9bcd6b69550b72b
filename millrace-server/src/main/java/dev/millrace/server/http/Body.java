package dev.millrace.server.http;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.json.Json;
import dev.millrace.json.JsonCodec;
import java.io.IOException;

/** Reads a request's body as one JSON value. Messages give the place of a fault, never the text. */
final class Body {
    private final Chunks bytes;

    Body(Chunks bytes) {
        this.bytes = bytes;
    }

    boolean isEmpty() {
        return bytes.size() == 0;
    }

    Json json() {
        return read(JsonCodec::copy);
    }

    Members members(Members.Shape shape) {
        return read(parser -> Members.read(parser, shape));
    }

    private <T> T read(Reader<T> reader) {
        try (JsonParser parser = JsonCodec.MAPPER.createParser(bytes.read())) {
            if (parser.nextToken() == null) {
                throw Problems.invalid("the body is empty; send a JSON object");
            }
            T value = reader.read(parser);
            if (parser.nextToken() != null) {
                throw Problems.invalid("text follows the body's JSON value; send one value");
            }
            return value;
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException fault ? fault.getLocation() : null;
            throw Problems.invalid("the body is not valid JSON in UTF-8"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                    + "; mend it and send it again");
        }
    }

    private interface Reader<T> {
        T read(JsonParser parser) throws IOException;
    }
}

package dev.millrace.server.http.message;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.IOException;

/** Reads a request's body as one JSON value. Messages give the position of an error, never the content. */
public record RequestBody(ChunkedBuffer bytes) {

    public boolean isEmpty() {
        return bytes.size() == 0;
    }

    public Json json() {
        return read(JsonCodec::copy);
    }

    public BodyObject object(BodyObject.Allowed shape) {
        return read(parser -> BodyObject.read(parser, shape));
    }

    private <T> T read(BodyParser<T> reader) {
        try (JsonParser parser = JsonCodec.parser(bytes.read())) {
            if (parser.nextToken() == null) {
                throw HttpErrors.invalid("the body is empty; send a JSON object");
            }
            T value = reader.read(parser);
            if (parser.nextToken() != null) {
                throw HttpErrors.invalid("text follows the body's JSON value; send one value");
            }
            return value;
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException fault ? fault.getLocation() : null;
            throw HttpErrors.invalid("the body is not valid JSON in UTF-8"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                    + "; fix it and send it again");
        }
    }

    private interface BodyParser<T> {
        T read(JsonParser parser) throws IOException;
    }
}

package dev.millrace.internal.event;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The properties that Millrace keeps in an event's metadata, where every back end, export and client carries them already. */
public final class Metadata {

    public static final String CORRELATION_ID = "$correlationId";
    public static final String CAUSATION_ID = "$causationId";

    private Metadata() {}

    /** Returns a property, or null. Metadata that does not spell its name is not parsed. */
    static @Nullable JsonNode get(Json metadata, String name) {
        return metadata.size() < name.length() || !new String(metadata.bytes(), ISO_8859_1).contains(name)
                ? null
                : JsonCodec.tree(metadata).get(name);
    }

    public static Optional<String> string(Json metadata, String name) {
        return Optional.ofNullable(get(metadata, name)).map(JsonNode::textValue);
    }

    /** Sets a property unless the metadata has it. */
    public static Json withDefault(Json metadata, String name, String value) {
        return get(metadata, name) == null ? with(metadata, name, Json.of(value)) : metadata;
    }

    /** Sets a property, or removes it for null, and leaves the others as they were spelt. */
    public static Json with(Json metadata, String name, @Nullable Json value) {
        var bytes = new ByteArrayOutputStream();
        try (JsonParser in = JsonCodec.parser(metadata.bytes());
                JsonGenerator out = JsonCodec.generator(bytes)) {
            in.nextToken();
            out.writeStartObject();
            while (in.nextToken() == JsonToken.FIELD_NAME) {
                String other = in.currentName();
                in.nextToken();
                Json kept = JsonCodec.copy(in);
                if (!other.equals(name)) {
                    out.writeFieldName(other);
                    out.writeRawValue(kept.toString());
                }
            }
            if (value != null) {
                out.writeFieldName(name);
                out.writeRawValue(value.toString());
            }
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.trusted(bytes.toByteArray());
    }
}

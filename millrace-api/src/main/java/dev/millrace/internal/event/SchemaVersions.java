package dev.millrace.internal.event;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Keeps an event's schema version in its metadata, where every back end, export, backup and client carries it already.
 * Version 1 is not written.
 */
public final class SchemaVersions {
    private static final String PROPERTY = "$schemaVersion";

    private SchemaVersions() {}

    public static int in(Json metadata) {
        if (metadata.size() < PROPERTY.length() || !new String(metadata.bytes(), ISO_8859_1).contains(PROPERTY)) {
            return 1;
        }
        JsonNode version = JsonCodec.tree(metadata).get(PROPERTY);
        return version == null ? 1 : checked(version.isInt() ? version.intValue() : 0);
    }

    public static int checked(int version) {
        if (version < 1) {
            throw Code.INVALID_INPUT.failure("an event's " + PROPERTY + " must be a whole number; count from 1");
        }
        return version;
    }

    /** Returns the metadata with this version, and with its other properties as they were spelt. */
    public static Json set(Json metadata, int version) {
        if (in(metadata) == version) {
            return metadata;
        }
        var bytes = new ByteArrayOutputStream();
        try (JsonParser in = JsonCodec.parser(metadata.bytes());
                JsonGenerator out = JsonCodec.generator(bytes)) {
            in.nextToken();
            out.writeStartObject();
            while (in.nextToken() == JsonToken.FIELD_NAME) {
                String name = in.currentName();
                in.nextToken();
                Json value = JsonCodec.copy(in);
                if (!name.equals(PROPERTY)) {
                    out.writeFieldName(name);
                    out.writeRawValue(value.toString());
                }
            }
            if (checked(version) > 1) {
                out.writeNumberField(PROPERTY, version);
            }
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.trusted(bytes.toByteArray());
    }
}

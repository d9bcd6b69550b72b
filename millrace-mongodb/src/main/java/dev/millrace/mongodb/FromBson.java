package dev.millrace.mongodb;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.document.StoredEntry;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/** Reads whatever any program has written as an entry of plain JSON. */
final class FromBson {
    private FromBson() {}

    static StoredEntry entry(RawBsonDocument stored) {
        BsonDocument properties = stored.decode(new BsonDocumentCodec());
        String key = MongoIds.keyOf(MongoIds.idOf(properties));
        properties.remove("_id");
        Instant expiresAt = properties.remove(ToBson.OWN) instanceof BsonDocument own
                        && own.isDateTime(ToBson.EXPIRES_AT)
                ? Instant.ofEpochMilli(own.getDateTime(ToBson.EXPIRES_AT).getValue())
                : null;
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JsonCodec.generator(bytes)) {
            write(properties, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new StoredEntry(key, Json.trusted(bytes.toByteArray()), expiresAt, tag(stored));
    }

    /** Other programs keep no version, so the tag is a digest of all the stored bytes. */
    static String tag(RawBsonDocument stored) {
        byte[] bytes = new byte[stored.getByteBuffer().remaining()];
        stored.getByteBuffer().get(bytes);
        return UUID.nameUUIDFromBytes(bytes).toString();
    }

    private static void write(BsonValue value, JsonGenerator out) throws IOException {
        switch (value.getBsonType()) {
            case DOCUMENT -> {
                out.writeStartObject();
                for (Map.Entry<String, BsonValue> property : value.asDocument().entrySet()) {
                    out.writeFieldName(property.getKey());
                    write(property.getValue(), out);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (BsonValue element : value.asArray()) {
                    write(element, out);
                }
                out.writeEndArray();
            }
            case INT32, INT64 -> out.writeNumber(value.asNumber().longValue());
            case DOUBLE -> {
                double number = value.asDouble().getValue();
                writeNumber(ToBson.spell(number), Double.isFinite(number), out);
            }
            case DECIMAL128 -> {
                Decimal128 number = value.asDecimal128().getValue();
                writeNumber(number.toString(), number.isFinite(), out);
            }
            case BOOLEAN -> out.writeBoolean(value.asBoolean().getValue());
            default -> out.writeString(text(value));
        }
    }

    private static void writeNumber(String number, boolean isFinite, JsonGenerator out) throws IOException {
        if (isFinite) {
            out.writeNumber(number);
        } else {
            out.writeString(number);
        }
    }

    private static @Nullable String text(BsonValue value) {
        return switch (value.getBsonType()) {
            case STRING, OBJECT_ID -> MongoIds.keyOf(value);
            case BINARY ->
                MongoIds.isUuid(value)
                        ? MongoIds.keyOf(value)
                        : Base64.getEncoder().encodeToString(value.asBinary().getData());
            case DATE_TIME ->
                Instant.ofEpochMilli(value.asDateTime().getValue()).toString();
            case TIMESTAMP ->
                Instant.ofEpochSecond(Integer.toUnsignedLong(value.asTimestamp().getTime()))
                        .toString();
            case REGULAR_EXPRESSION ->
                "/" + value.asRegularExpression().getPattern() + "/"
                        + value.asRegularExpression().getOptions();
            case SYMBOL -> value.asSymbol().getSymbol();
            case JAVASCRIPT -> value.asJavaScript().getCode();
            case JAVASCRIPT_WITH_SCOPE -> value.asJavaScriptWithScope().getCode();
            default -> null;
        };
    }
}

package dev.millrace.mongodb;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.millrace.document.NewEntry;
import dev.millrace.internal.json.JsonCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.types.Decimal128;

/** Writes an entry as ordinary BSON. Unlike the driver's own parser, it gives no meaning to names such as {@code $date}. */
final class ToBson {
    static final String OWN = "_millrace";
    static final String WRITTEN_AT = "writtenAt";
    static final String EXPIRES_AT = "expiresAt";

    private ToBson() {}

    static RawBsonDocument entry(BsonValue id, NewEntry entry) {
        BsonDocument own = new BsonDocument("write", new BsonString(entry.id().toString()))
                .append(WRITTEN_AT, new BsonDateTime(entry.writtenAt().toEpochMilli()));
        if (entry.expiresAt() != null) {
            own.append(EXPIRES_AT, new BsonDateTime(entry.expiresAt().toEpochMilli()));
        }
        try (JsonParser parser = JsonCodec.parser(entry.document().bytes())) {
            parser.nextToken();
            return new RawBsonDocument(
                    properties(parser, new BsonDocument("_id", id)).append(OWN, own), new BsonDocumentCodec());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean hasDollarNames(BsonDocument document) {
        return document.keySet().stream().anyMatch(name -> name.startsWith("$"));
    }

    /** Formats a double in the fewest digits, and the same way on every JDK. */
    static String spell(double value) {
        return NumberOutput.toString(value, true);
    }

    private static BsonDocument properties(JsonParser parser, BsonDocument into) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            into.append(name, value(parser));
        }
        return into;
    }

    private static BsonValue value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> properties(parser, new BsonDocument());
            case START_ARRAY -> elements(parser);
            case VALUE_STRING -> new BsonString(parser.getText());
            case VALUE_NUMBER_INT -> integer(parser);
            case VALUE_NUMBER_FLOAT -> fraction(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> BsonBoolean.valueOf(parser.getBooleanValue());
            default -> BsonNull.VALUE;
        };
    }

    private static BsonArray elements(JsonParser parser) throws IOException {
        var array = new BsonArray();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(parser));
        }
        return array;
    }

    private static BsonValue integer(JsonParser parser) throws IOException {
        return switch (parser.getNumberType()) {
            case INT -> new BsonInt32(parser.getIntValue());
            case LONG -> new BsonInt64(parser.getLongValue());
            default -> new BsonDecimal128(Decimal128.parse(parser.getText()));
        };
    }

    /** A double is what other programs expect, so it is used wherever it reads back as the very same text. */
    private static BsonValue fraction(String text) {
        double nearest = Double.parseDouble(text);
        return spell(nearest).equals(text) ? new BsonDouble(nearest) : new BsonDecimal128(Decimal128.parse(text));
    }
}

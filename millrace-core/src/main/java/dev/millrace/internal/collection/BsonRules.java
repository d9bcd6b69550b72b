package dev.millrace.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;

/**
 * The rule for a collection's documents: BSON must hold them exactly. It applies on every back end, so that a deployment
 * can move from one to another. Messages never quote the document.
 */
public final class BsonRules {
    /** Half of what MongoDB takes in one write, since a conditional one carries the old document too. */
    private static final int BSON_BYTES = 8_000_000;

    private static final Set<String> RESERVED = Set.of("_id", "_millrace");
    private static final int DIGITS = 34;
    private static final int LEAST_SCALE = -6111;
    private static final int GREATEST_SCALE = 6176;

    private BsonRules() {}

    /** Returns the document if it can be stored. */
    public static Json check(Json document) {
        if (document.size() > Limits.DOCUMENT_BYTES) {
            throw Code.TOO_LARGE.failure(
                    "the document has " + document.size() + " bytes, and the limit is 4 MiB; split it");
        }
        if (!document.isObject()) {
            throw invalid("is not a JSON object; wrap it in one");
        }
        try (JsonParser parser = JsonCodec.parser(document.bytes())) {
            parser.nextToken();
            if (objectBytes(parser, RESERVED) > BSON_BYTES) {
                throw invalid("has so many small values that it would take over 8 MB as BSON; split it");
            }
            return document;
        } catch (IOException e) {
            throw invalid("is not valid JSON; fix it");
        }
    }

    private static long objectBytes(JsonParser parser, Set<String> reserved) throws IOException {
        var names = new HashSet<String>();
        long bytes = 5;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (reserved.contains(name)) {
                throw invalid("has the property " + name + ", which the store keeps for itself; rename it");
            }
            if (name.indexOf('\0') >= 0) {
                throw invalid("has NUL in a property's name, which BSON cannot hold; rename it");
            }
            if (!names.add(name)) {
                throw invalid("has two properties of one name in one object; keep one");
            }
            parser.nextToken();
            bytes += 2 + textBytes(name) + valueBytes(parser);
        }
        return bytes;
    }

    private static long arrayBytes(JsonParser parser) throws IOException {
        long bytes = 5;
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
            bytes += 2 + Integer.toString(index).length() + valueBytes(parser);
        }
        return bytes;
    }

    /** Returns the most that a value takes as BSON. */
    private static long valueBytes(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> objectBytes(parser, Set.of());
            case START_ARRAY -> arrayBytes(parser);
            case VALUE_STRING -> 5 + textBytes(parser.getText());
            case VALUE_NUMBER_INT -> parser.getTextLength() < 10 ? 4 : decimalBytes(parser.getText());
            case VALUE_NUMBER_FLOAT -> decimalBytes(parser.getText());
            default -> 1;
        };
    }

    private static long textBytes(String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw invalid("has half of a surrogate pair, which BSON cannot hold; fix that string");
        }
        return text.getBytes(UTF_8).length;
    }

    private static long decimalBytes(String number) {
        if (!fitsDecimal128(number)) {
            throw invalid("has a number of over 34 digits, or with an exponent beyond about 6,000, which BSON cannot"
                    + " hold exactly; give it as a string");
        }
        return 16;
    }

    private static boolean fitsDecimal128(String number) {
        // Reading a number takes time that grows with the square of its length.
        if (number.length() > GREATEST_SCALE) {
            return false;
        }
        try {
            var decimal = new BigDecimal(number);
            return decimal.precision() <= DIGITS && decimal.scale() >= LEAST_SCALE && decimal.scale() <= GREATEST_SCALE;
        } catch (NumberFormatException exponentOverflows) {
            return false;
        }
    }

    private static MillraceException invalid(String fault) {
        return Code.INVALID_INPUT.failure("the document " + fault);
    }
}

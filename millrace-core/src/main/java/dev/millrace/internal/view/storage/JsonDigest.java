package dev.millrace.internal.view.storage;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.spi.query.ValueOrder;
import java.io.IOException;
import java.security.SecureRandom;

/**
 * Digests JSON into 64 bits, alike for values that are {@linkplain Json#sameValue the same}: the order of properties and
 * the spelling of numbers and strings do not count. It is to be compared only within one process.
 */
final class JsonDigest {
    /** Random, so that no two values are mistaken for each other in every run. */
    private static final long SEED = new SecureRandom().nextLong();

    private JsonDigest() {}

    static long of(Json json) {
        try (JsonParser parser = JsonCodec.parser(json.bytes())) {
            parser.nextToken();
            return value(parser);
        } catch (IOException | NumberFormatException unreadable) {
            // Such as an exponent beyond BigDecimal's range, where only the same text is known to mean the same.
            return text(SEED, json.toString());
        }
    }

    /** Returns the digest of two things in their order. The steps are those of MurmurHash3's finalizer. */
    static long join(long digest, long next) {
        long bits = Long.rotateLeft(digest, 29) ^ next;
        bits = (bits ^ (bits >>> 33)) * 0xff51afd7ed558ccdL;
        bits = (bits ^ (bits >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return bits ^ (bits >>> 33);
    }

    private static long value(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isNumeric()) {
            return text(join(SEED, -1), ValueOrder.sortable(parser.getDecimalValue()));
        }
        long digest = join(SEED, token.id());
        if (token == JsonToken.START_OBJECT) {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                digest += text(value(parser), name);
            }
        } else if (token == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                digest = join(digest, value(parser));
            }
        } else {
            digest = text(digest, parser.getText());
        }
        return digest;
    }

    private static long text(long before, String text) {
        long digest = join(before, text.length());
        long four = 0;
        for (int i = 0; i < text.length(); i++) {
            four = four << Character.SIZE | text.charAt(i);
            if (i % 4 == 3) {
                digest = join(digest, four);
            }
        }
        return join(digest, four);
    }
}

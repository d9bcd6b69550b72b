package dev.millrace.internal.json;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.util.Base64;

/** Writes a place in a list as text that callers only hand back. */
public final class Cursors {
    private Cursors() {}

    public static String write(Record place) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Json.of(place).bytes());
    }

    /** Reads a place, whose constructor checks it. */
    public static <T extends Record> T read(String cursor, Class<T> type) {
        try {
            return requireNonNull(JsonCodec.read(Base64.getUrlDecoder().decode(cursor), type));
        } catch (RuntimeException e) {
            throw Code.INVALID_INPUT.failure(
                    "the cursor is not one of this list's; give that of the page before, or none", e);
        }
    }

    /** Returns a key from a cursor, if a store can be asked for it. */
    public static String checkKey(String key) {
        if (key.indexOf(0) >= 0 || key.length() > Limits.ID_BYTES) {
            throw new IllegalArgumentException("no store has such a key");
        }
        return key;
    }
}

package dev.millrace.spi.source;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a source has under one key.
 *
 * @param value null if there is nothing, or there is a problem
 * @param problem why the value cannot be taken, with the cure; it quotes nothing of the value
 * @param time when it was written, if the source knows
 * @param eventId null for a new one. A source that gives one must never give it again
 */
public record Row(
        String key,
        @Nullable Json value,
        @Nullable String problem,
        @Nullable Instant time,
        @Nullable String eventId) {
    /** The largest value, which leaves room for an event's metadata. */
    public static final int MOST_BYTES = Limits.EVENT_BYTES - 64;

    /** Returns a row with a value, or with a problem if that is too large. */
    public static Row of(String key, Json value) {
        return value.size() > MOST_BYTES ? tooLarge(key) : new Row(key, value, null, null, null);
    }

    /** Returns a row of text, or with a problem if that is not JSON within the limits. */
    public static Row parse(String key, byte[] text) {
        try {
            return of(key, Json.parse(text));
        } catch (MillraceException e) {
            return refused(key, "the source's value cannot be read: " + e.getMessage());
        }
    }

    public static Row absent(String key) {
        return new Row(key, null, null, null, null);
    }

    public static Row refused(String key, String problem) {
        return new Row(key, null, problem, null, null);
    }

    public static Row tooLarge(String key) {
        return refused(key, "the source's value is over 1 MiB; omit its largest parts, or include less");
    }

    public Row at(@Nullable Instant time) {
        return new Row(key, value, problem, time, eventId);
    }

    public Row withEventId(String eventId) {
        return new Row(key, value, problem, time, eventId);
    }

    /** Returns about how many bytes it takes in an append. */
    public int size() {
        return 3 * key.length() + (value == null ? 256 : value.size());
    }
}

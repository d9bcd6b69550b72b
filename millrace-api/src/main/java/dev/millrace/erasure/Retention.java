package dev.millrace.erasure;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Names;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A limit on the history of the streams whose ids begin with a prefix. Older events are deleted once every view and consumer
 * has taken them in. A stream's last event stays, without its data if it is too old, so versions go on counting.
 *
 * @param maxAge by {@code recordedAt}; null for any age
 * @param maxCount how many events each stream keeps; null for any number
 */
public record Retention(
        String streams, @Nullable Duration maxAge, @Nullable Long maxCount) {

    public Retention {
        if (!Names.isId(streams + "x") || streams.endsWith("*")) {
            throw invalid(
                    "streams is a prefix of stream ids, in which * is no wildcard; remove the * or the control character");
        }
        if (maxAge == null && maxCount == null) {
            throw invalid("it sets no limit; give maxAge, maxCount or both");
        }
        if (maxAge != null && (maxAge.compareTo(Duration.ofSeconds(1)) < 0 || maxAge.toDays() > 365_000)) {
            throw invalid("maxAge is out of range; give 1s to 365000d");
        }
        if (maxCount != null && maxCount < 1) {
            throw invalid("a stream always keeps its last event; give a maxCount of 1 or more");
        }
    }

    public static Retention maxAge(String streams, Duration age) {
        return new Retention(streams, age, null);
    }

    public static Retention maxCount(String streams, long count) {
        return new Retention(streams, null, count);
    }

    private static MillraceException invalid(String fault) {
        return Code.INVALID_CONFIGURATION.failure("a rule of retention cannot be used: " + fault);
    }
}

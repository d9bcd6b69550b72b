package dev.millrace.collection;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When an entry expires, to the millisecond. From then on it is absent, for reads, queries and conditions alike. */
public sealed interface Expiry {
    Expiry NEVER = new Never();

    /**
     * Expires a while after the write.
     *
     * @throws MillraceException {@code invalid_input} unless that is from a millisecond to 1,000 years
     */
    static Expiry after(Duration ttl) {
        return new Ttl(ttl);
    }

    /** Expires at a time, as an export gives it; for null, never. */
    static Expiry at(@Nullable Instant time) {
        return time == null ? NEVER : new At(time);
    }

    /** Returns when an entry that is written at a time expires, or null for never. */
    @Nullable
    Instant from(Instant writtenAt);

    /** No expiry. */
    record Never() implements Expiry {
        @Override
        public @Nullable Instant from(Instant writtenAt) {
            return null;
        }
    }

    /** A time to live. */
    record Ttl(Duration ttl) implements Expiry {
        public Ttl {
            if (ttl.compareTo(Duration.ofMillis(1)) < 0 || ttl.toDays() > 365_000) {
                throw Code.INVALID_INPUT.failure("the ttl is out of range; give 1ms to 365000d");
            }
        }

        @Override
        public Instant from(Instant writtenAt) {
            return writtenAt.plusMillis(ttl.toMillis());
        }
    }

    /** A fixed time. */
    record At(Instant time) implements Expiry {
        public At {
            if (!Times.isInRange(time)) {
                throw Code.INVALID_INPUT.failure("the expiry is out of range; give a year from 0 to 9999");
            }
        }

        @Override
        public Instant from(Instant writtenAt) {
            return Instant.ofEpochMilli(time.toEpochMilli());
        }
    }
}

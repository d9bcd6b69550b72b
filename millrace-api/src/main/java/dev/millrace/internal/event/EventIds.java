package dev.millrace.internal.event;

import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes version 7 UUIDs from the time and a counter that starts at random. They are unique, not secret. Their order
 * keeps inserts into a store's index of ids close together.
 */
public final class EventIds {
    private static final long VERSION = 0x7000;
    private static final long VARIANT = Long.MIN_VALUE;

    private final long salt;
    private final AtomicLong counter;

    public EventIds() {
        var random = new SecureRandom();
        salt = random.nextInt(1 << 12);
        counter = new AtomicLong(random.nextLong());
    }

    public String next(long epochMillis) {
        return new UUID((epochMillis << 16) | VERSION | salt, VARIANT | (counter.incrementAndGet() & (-1L >>> 2)))
                .toString();
    }
}

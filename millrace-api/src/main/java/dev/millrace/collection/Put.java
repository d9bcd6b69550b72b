package dev.millrace.collection;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A document to write under a key. Each put sets the entry's expiry anew.
 *
 * @param expiry null for the collection's default
 */
public record Put<T>(String key, T document, @Nullable Expiry expiry) {
    public static <T> Put<T> of(String key, T document) {
        return new Put<>(key, document, null);
    }

    /** Returns this put with a time to live of its own. */
    public Put<T> ttl(Duration ttl) {
        return expiring(Expiry.after(ttl));
    }

    public Put<T> expiring(Expiry expiry) {
        return new Put<>(key, document, expiry);
    }
}

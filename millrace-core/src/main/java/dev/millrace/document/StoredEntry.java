package dev.millrace.document;

import dev.millrace.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A collection's entry as its store holds it.
 *
 * @param expiresAt null if it never expires
 * @param tag letters, digits and {@code -}; any writer's change alters it
 */
public record StoredEntry(
        String key, Json document, @Nullable Instant expiresAt, String tag) {
    public boolean hasExpired(Instant now) {
        return expiresAt != null && !expiresAt.isAfter(now);
    }
}

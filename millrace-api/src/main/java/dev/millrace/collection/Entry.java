package dev.millrace.collection;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A collection's document with its key.
 *
 * @param expiresAt null if it never expires
 * @param etag letters, digits and {@code -}, without HTTP's quotes; any writer's change alters it
 */
public record Entry<T>(String key, T document, @Nullable Instant expiresAt, String etag) {}

package dev.millrace.document;

import dev.millrace.json.Json;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A collection's entry on its way to the store. Its times are whole milliseconds.
 *
 * @param document an object that BSON can hold exactly
 * @param expiresAt null if it never expires
 * @param id of this write and no other, so that a store can derive a new tag from it
 */
public record NewEntry(
        String key,
        Json document,
        Instant writtenAt,
        @Nullable Instant expiresAt,
        UUID id) {}

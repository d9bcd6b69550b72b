package dev.millrace.postgres;

import dev.millrace.document.NewEntry;
import dev.millrace.json.Json;
import java.time.Instant;
import java.util.UUID;

/** Entries whose content does not matter. */
final class Entries {
    private Entries() {}

    static NewEntry entry(String key) {
        return new NewEntry(key, Json.EMPTY_OBJECT, Instant.EPOCH, null, UUID.randomUUID());
    }
}

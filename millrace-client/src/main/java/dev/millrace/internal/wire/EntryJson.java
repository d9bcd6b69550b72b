package dev.millrace.internal.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.millrace.collection.Entry;
import dev.millrace.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a collection's entry.
 *
 * @param etag null where a header carries it, or it was not asked for
 */
public record EntryJson(
        String key,
        @Nullable Instant expiresAt,
        Json document,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String etag) {
    public static EntryJson of(Entry<Json> entry, boolean withEtag) {
        return new EntryJson(entry.key(), entry.expiresAt(), entry.document(), withEtag ? entry.etag() : null);
    }
}

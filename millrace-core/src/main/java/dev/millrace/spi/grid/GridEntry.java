package dev.millrace.spi.grid;

import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A document as the grid holds it.
 *
 * @param revision of a view's document; for a collection, the ticket under which the store was read
 * @param tag a collection entry's ETag
 */
public record GridEntry(
        String key,
        Revision revision,
        Position position,
        Document.State state,
        Json body,
        @Nullable Instant expiresAt,
        @Nullable String tag) {

    public static GridEntry of(Document document) {
        return new GridEntry(
                document.key(),
                document.revision(),
                document.position(),
                document.state(),
                document.body(),
                null,
                null);
    }

    /** Returns whether this entry replaces one of the given revision; null stands for no entry. */
    public boolean supersedes(@Nullable Revision held) {
        return held == null || revision.supersedes(held);
    }

    /** Returns whether queries see the entry. */
    public boolean isVisible(Instant now) {
        return isVisible(state, expiresAt, now);
    }

    /** Returns whether queries see an entry with this state and expiry. */
    public static boolean isVisible(Document.State state, @Nullable Instant expiresAt, Instant now) {
        return state == Document.State.PRESENT && (expiresAt == null || expiresAt.isAfter(now));
    }
}

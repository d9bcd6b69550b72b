package dev.millrace.client;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.millrace.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of events, documents, hits or entries. A page of events has {@code next} and {@code end}; the others have a
 * {@code cursor} unless they are the last.
 *
 * @param total of a search's hits
 * @param problems how many the view has
 */
public record ResultPage(
        @JsonAlias({"events", "documents", "hits", "entries"})
        List<JsonObject> items,

        @Nullable Json next,
        @Nullable Boolean end,
        @Nullable String cursor,
        @Nullable Long total,
        @Nullable Long problems) {

    public boolean hasMore() {
        return end == null ? cursor != null : !end;
    }

    /** Returns the {@code from} or the {@code cursor} with which the next page is read. */
    public @Nullable String continuation() {
        return next == null ? cursor : JsonObject.text(next);
    }
}

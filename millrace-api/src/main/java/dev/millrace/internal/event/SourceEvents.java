package dev.millrace.internal.event;

import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import org.jspecify.annotations.Nullable;

/** How a source's rows lie in the log: one stream for each key, named {@code SOURCE/KEY}. */
public final class SourceEvents {
    /** Its data is the row. */
    public static final String WRITTEN = "RowWritten";
    /** Its data is null. */
    public static final String DELETED = "RowDeleted";
    /** Its data is a {@link Refusal}. */
    public static final String REFUSED = "RowRefused";

    /** The metadata of an event that is deleted once its stream has a later one. */
    public static final Json LAST_ONLY = Json.parse("{\"$keep\":\"last\"}");

    /**
     * Why a row could not be taken.
     *
     * @param key its key, if that cannot be part of a stream's id
     */
    public record Refusal(String reason, @Nullable String key) {}

    private SourceEvents() {}

    public static String prefixOf(String source) {
        return source + "/";
    }

    /** Returns the source that a stream, or all streams with a prefix, would belong to if there were one of that name. */
    public static @Nullable String sourceOf(String stream) {
        int slash = stream.indexOf('/');
        return slash < 0 ? null : stream.substring(0, slash);
    }

    public static boolean isOfSource(Event event) {
        return event.type().equals(WRITTEN)
                || event.type().equals(DELETED)
                || event.type().equals(REFUSED);
    }

    /** Returns whether a view must not get an event, because it is not kept and the view does not name its source. */
    public static boolean isHiddenFrom(Filter view, Event event) {
        return event.metadata().equals(LAST_ONLY) && isOfSource(event) && sourceOf(view.streamPrefix()) == null;
    }
}

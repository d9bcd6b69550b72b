package dev.millrace.view;

import dev.millrace.log.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the events that went to a key, newest first.
 *
 * @param cursor for the next page; null on the last
 */
public record History(List<Step> steps, @Nullable String cursor) {
    /** An event, and what the live definition makes of it. */
    public record Step(Event event, Effect effect) {}

    /** What an event did to the document. */
    public enum Effect {
        CHANGED,
        DELETED,
        /** The fold gave no result, or the document as it was. */
        UNCHANGED,
        /** The view's {@code newest} ranks an earlier event at least as high, so it was not folded. */
        OUTDATED,
        /** The fold failed on it, which parked the key. */
        FAILED,
        /** The key was parked already, so it was not folded. */
        PARKED,
        /** Retention has deleted earlier events, on which its effect depends. */
        UNKNOWN
    }
}

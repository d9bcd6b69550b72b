package dev.millrace.internal.view.live;

import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.log.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a view's copy had got at a {@link CopyWatch}'s round.
 *
 * @param position the copy reflects every event up to here
 * @param changedAt the view takes no event between here and that position
 * @param stale why the copy may lack events; null if it had reached the head
 */
record Standing(
        long round,
        Copies copies,
        Position position,
        Position changedAt,
        @Nullable String stale) {
    /** What answers a read. When it changes, so may any page, with no event. */
    record Copies(List<Generation> generations, long rewinds) {}

    /** Returns whether a page that was read at an earlier standing may have changed. */
    boolean outdates(Standing earlier) {
        return !copies.equals(earlier.copies) || changedAt.isAfter(earlier.position);
    }

    Standing staleFor(String reason) {
        return new Standing(round, copies, position, changedAt, reason);
    }
}

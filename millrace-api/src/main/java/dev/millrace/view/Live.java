package dev.millrace.view;

import dev.millrace.log.Position;
import org.jspecify.annotations.Nullable;

/**
 * One state of a live query or search.
 *
 * @param page what the plain query or search answers
 * @param position the page reflects every event up to here. A subscription {@linkplain ViewReader#after(Position) after} it does
 *     not go back in time
 * @param stale why the page may be out of date, such as a paused view or a store that is down; null if it is current
 */
public record Live<P>(P page, Position position, @Nullable String stale) {
    public boolean isCurrent() {
        return stale == null;
    }
}

package dev.millrace.view;

import dev.millrace.json.Json;
import dev.millrace.log.Event;
import org.jspecify.annotations.Nullable;

/**
 * Folds one key's events into a document. It must be a pure function of those events, because any member may fold them
 * again at any time: no clock, no random numbers, no calls out. Whatever it throws parks the key.
 *
 * @param <S> the document while it is being folded; decoding what was encoded must give an equal one
 */
public interface Fold<S> {
    /** Returns the document after the event. Null stands for no document: before the first event, or deleted. */
    @Nullable
    S apply(@Nullable S document, Event event);

    /** Returns the document as a JSON object. */
    Json encode(S document);

    S decode(Json document);
}

package dev.millrace.internal.definition;

import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import org.jspecify.annotations.Nullable;

/** Keeps the data of the last event. */
public final class LatestFold implements Fold<Json>, LastEventFold {
    @Override
    public @Nullable Json apply(@Nullable Json document, Event event) {
        if (event.payload().isBinary()) {
            throw Code.INVALID_INPUT.failure("the event holds bytes, and a document must be a JSON object");
        }
        return event.data().isNull() ? null : event.data();
    }

    @Override
    public Json encode(Json document) {
        return document;
    }

    @Override
    public Json decode(Json document) {
        return document;
    }
}

package dev.millrace.internal.definition;

import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.Mapping.Written;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Folds an application's own document type with one handler for each event type. A handler is given the document as it
 * would be read from the store, so that it makes no difference whether a batch ended in between.
 */
record HandlerFold<T>(Class<T> type, Map<String, BiFunction<T, Event, @Nullable T>> handlers, Mapping mapping)
        implements Fold<Written<T>> {
    @Override
    public @Nullable Written<T> apply(@Nullable Written<T> document, Event event) {
        BiFunction<T, Event, @Nullable T> handler = handlers.get(event.type());
        if (handler == null) {
            return document;
        }
        T next = handler.apply(document == null ? null : document.value(), event);
        return next == null ? null : mapping.write(next, type);
    }

    @Override
    public Json encode(Written<T> document) {
        return document.json();
    }

    @Override
    public Written<T> decode(Json document) {
        return new Written<>(document, mapping.read(document, type));
    }
}

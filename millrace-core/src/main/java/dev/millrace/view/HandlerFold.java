package dev.millrace.view;

import dev.millrace.json.Json;
import dev.millrace.log.Event;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Folds an application's own document type with one handler for each event type. */
record HandlerFold<T>(Class<T> type, Map<String, BiFunction<T, Event, @Nullable T>> handlers) implements Fold<T> {
    @Override
    public @Nullable T apply(@Nullable T document, Event event) {
        BiFunction<T, Event, @Nullable T> handler = handlers.get(event.type());
        return handler == null ? document : handler.apply(document, event);
    }

    @Override
    public Json encode(T document) {
        return Json.of(document);
    }

    @Override
    public T decode(Json document) {
        return document.as(type);
    }
}

package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a view's definition that is code. */
record Folding<T>(
        Class<T> type,
        Filter filter,
        Function<Event, ? extends Collection<String>> keys,
        Map<String, BiFunction<T, Event, @Nullable T>> handlers,
        @Nullable Fold<?> fold,
        @Nullable Function<Event, ?> rank) {

    static <T> Folding<T> of(Class<T> type) {
        return new Folding<>(type, Filter.ALL, event -> List.of(event.stream().value()), Map.of(), null, null);
    }

    Projection projection(String view) {
        if ((fold == null) == handlers.isEmpty()) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "view " + view + " needs one way to fold: either handlers given with on, or fold, or latest");
        }
        return new Projection(filter, keys, fold == null ? new HandlerFold<>(type, handlers) : fold, rank);
    }

    Folding<T> withFilter(Filter filter) {
        return new Folding<>(type, filter, keys, handlers, fold, rank);
    }

    Folding<T> plusTypes(List<String> types) {
        return withFilter(filter.withTypes(
                Stream.concat(filter.types().stream(), types.stream()).toList()));
    }

    Folding<T> withKeys(Function<Event, ? extends Collection<String>> keys) {
        return new Folding<>(type, filter, keys, handlers, fold, rank);
    }

    Folding<T> plusHandler(String eventType, BiFunction<T, Event, @Nullable T> handler) {
        var more = new HashMap<>(handlers);
        if (more.put(eventType, handler) != null) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "there are two handlers for events of type " + eventType + "; keep one");
        }
        return new Folding<>(type, filter, keys, more, fold, rank).plusTypes(List.of(eventType));
    }

    Folding<T> withFold(Fold<?> fold) {
        return new Folding<>(type, filter, keys, handlers, fold, rank);
    }

    Folding<T> withRank(Function<Event, ?> rank) {
        return new Folding<>(type, filter, keys, handlers, fold, rank);
    }
}

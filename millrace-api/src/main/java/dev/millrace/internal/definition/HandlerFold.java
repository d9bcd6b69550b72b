package dev.millrace.internal.definition;

import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.Mapping.Written;
import dev.millrace.internal.json.RecordRewriter;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Folds an application's own document type with one handler for each event type. A handler is given the document as it would be
 * read from the store, so that it makes no difference whether a batch ended in between.
 *
 * @param rewriter null unless the type allows a long list to be checked by its changes
 */
record HandlerFold<T>(
        Class<T> type,
        Map<String, BiFunction<T, Event, @Nullable T>> handlers,
        Mapping mapping,
        @Nullable RecordRewriter<T> rewriter)
        implements MeasuredFold<HandlerFold.Folded<T>> {
    /** A smaller document is written whole as quickly. */
    private static final int LARGE_BYTES = 1_024;

    /** A document, whose value is what a handler is given. */
    sealed interface Folded<T> {
        T value();
    }

    /** @param isStored whether it was read from the store, rather than made by an earlier event of this batch */
    private record Whole<T>(Json json, @Override T value, boolean isStored) implements Folded<T> {}

    private record Unwritten<T>(RecordRewriter.Checked<T> checked) implements Folded<T> {
        @Override
        public T value() {
            return checked.back();
        }
    }

    HandlerFold(Class<T> type, Map<String, BiFunction<T, Event, @Nullable T>> handlers, Mapping mapping) {
        this(type, handlers, mapping, mapping.rewriterOf(type).orElse(null));
    }

    @Override
    public @Nullable Folded<T> apply(@Nullable Folded<T> document, Event event) {
        BiFunction<T, Event, @Nullable T> handler = handlers.get(event.type());
        if (handler == null) {
            return document;
        }
        T next = handler.apply(document == null ? null : document.value(), event);
        if (next == null) {
            return null;
        }
        return checkChanges(next, document).<Folded<T>>map(Unwritten::new).orElseGet(() -> {
            Written<T> written = mapping.write(next, type);
            return new Whole<>(written.json(), written.value(), false);
        });
    }

    @Override
    public boolean surelyFits(Folded<T> document) {
        return document instanceof Unwritten;
    }

    @Override
    public Json encode(Folded<T> document) {
        return document instanceof Unwritten<T> unwritten
                ? mapping.writeUnchecked(unwritten.checked.given())
                : ((Whole<T>) document).json;
    }

    @Override
    public Folded<T> decode(Json document) {
        return new Whole<>(document, mapping.read(document, type), true);
    }

    /** That pays only for a large document that takes several events in one batch. */
    private Optional<RecordRewriter.Checked<T>> checkChanges(T next, @Nullable Folded<T> before) {
        if (rewriter == null) {
            return Optional.empty();
        }
        if (before instanceof Unwritten<T> unwritten) {
            return rewriter.check(next, unwritten.checked);
        }
        return before instanceof Whole<T> whole && !whole.isStored && whole.json.size() >= LARGE_BYTES
                ? rewriter.check(next, null)
                : Optional.empty();
    }
}

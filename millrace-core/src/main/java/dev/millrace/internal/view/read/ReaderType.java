package dev.millrace.internal.view.read;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import java.util.List;
import java.util.function.Function;

/** Which of a view's generations a reader can use, and what it makes of their documents. */
public interface ReaderType<T> {
    /** Takes the live generation's documents as they are. */
    ReaderType<Json> JSON = new ReaderType<>() {
        @Override
        public List<Generation> choose(ViewEntry entry) {
            return List.of(entry.requireLive());
        }

        @Override
        public Function<Json, Json> decoderOf(Generation generation) {
            return Function.identity();
        }
    };

    /**
     * Returns the generations to try, in order.
     *
     * @throws MillraceException {@code definition_conflict} if the reader's version is known with another type
     */
    List<Generation> choose(ViewEntry entry);

    Function<Json, T> decoderOf(Generation generation);

    /** Returns the type for a read that filters, orders or searches, which documents that need a conversion cannot answer. */
    default ReaderType<T> unconverted() {
        return this;
    }

    /** Reads documents of the type that a definition declares: the live ones if it can, or its own version's. */
    static <T> ReaderType<T> of(BoundView<T> view, LocalDefinitions definitions) {
        return new TypedReading<>(view, view.outline(), definitions, true);
    }
}

package dev.millrace.internal.view.read;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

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
     * Returns the generations to try, in order. The live one is among them unless its documents are of another type.
     *
     * @throws MillraceException {@code definition_conflict} if the reader's version is known with another type
     */
    List<Generation> choose(ViewEntry entry);

    Function<Json, T> decoderOf(Generation generation);

    /** Reads documents of the type that a definition declares: the live ones if they have its shape, or its own version's. */
    static <T> ReaderType<T> of(BoundView<T> view) {
        ViewOutline own = view.outline();
        return new ReaderType<>() {
            @Override
            public List<Generation> choose(ViewEntry entry) {
                Generation live = entry.requireLive();
                if (live.isReadableAs(own)) {
                    return List.of(live);
                }
                List<Generation> ofOwnVersion = entry.active().stream()
                        .filter(each -> each.outline().version() == own.version())
                        .toList();
                if (!ofOwnVersion.stream().allMatch(each -> each.isReadableAs(own))) {
                    entry.checkAgreesWith(own);
                }
                // The live one comes first, since a reader that went over to a build would go back in time.
                return Stream.concat(
                                view.conversionFrom(live.outline().version()).stream()
                                        .map(conversion -> live),
                                ofOwnVersion.stream())
                        .toList();
            }

            @Override
            public Function<Json, T> decoderOf(Generation generation) {
                return generation.isReadableAs(own)
                        ? view::decode
                        : view.conversionFrom(generation.outline().version()).orElseThrow();
            }
        };
    }
}

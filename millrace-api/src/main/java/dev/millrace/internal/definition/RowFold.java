package dev.millrace.internal.definition;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.json.Mapping;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a document of a source's row.
 *
 * @param map null to keep the row as it is
 */
public record RowFold(String source, @Nullable RowMap map, Mapping mapping) implements Fold<Json>, LastEventFold {
    /** Returns a row's document, or null to leave the row out. */
    public interface RowMap {
        @Nullable
        Json apply(Json row, Mapping mapping);
    }

    public static RowFold of(String source) {
        return new RowFold(source, null, Mapping.DEFAULT);
    }

    /** Returns a map that runs on the application's types. */
    public static <R, T> RowMap typed(Class<R> rowType, Class<T> documentType, Function<R, @Nullable T> map) {
        return (row, mapping) -> {
            T document = map.apply(rowType == Json.class ? rowType.cast(row) : mapping.read(row, rowType));
            if (document == null || document instanceof Json) {
                return (Json) document;
            }
            return mapping.write(document, documentType).json();
        };
    }

    /** Returns what stands before the key in a stream's id. */
    public String prefix() {
        return SourceEvents.prefixOf(source);
    }

    @Override
    public @Nullable Json apply(@Nullable Json document, Event event) {
        if (event.type().equals(SourceEvents.REFUSED)) {
            throw Code.INVALID_INPUT.failure(
                    event.data().as(SourceEvents.Refusal.class).reason());
        }
        if (event.type().equals(SourceEvents.DELETED)) {
            return null;
        }
        Json mapped = map == null ? event.data() : map.apply(event.data(), mapping);
        return mapped == null || mapped.isNull() ? null : mapped;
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

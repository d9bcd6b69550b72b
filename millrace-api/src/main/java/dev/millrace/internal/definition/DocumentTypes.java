package dev.millrace.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.TypeShape;
import dev.millrace.json.Json;
import dev.millrace.view.DocumentType;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes readers' types, and reads their documents. */
public final class DocumentTypes {
    private record Decoder<T>(Class<T> type, Mapping mapping) implements Function<Json, T> {
        @Override
        public T apply(Json document) {
            return mapping.read(document, type);
        }
    }

    private DocumentTypes() {}

    /** Describes a class that is to take the documents of any version. */
    public static DocumentType of(Class<?> type, Mapping mapping) {
        return new DocumentType(null, propertiesOf(type, mapping), Set.of());
    }

    public static DocumentType of(ViewDefinition<?> view, Mapping mapping) {
        return new DocumentType(
                view.version(),
                propertiesOf(view.folding().type(), mapping),
                view.conversions().keySet());
    }

    /** Returns what reads documents as a class. Equal ones are equal, so that live queries can share their work. */
    public static <T> Function<Json, T> decoder(Class<T> type, Mapping mapping) {
        return new Decoder<>(type, mapping);
    }

    /** Marks a document that needs a conversion as {@code [version, document]}. No document is an array itself. */
    public static Json ofOlderVersion(int version, Json document) {
        return Json.trusted(("[" + version + "," + document + "]").getBytes(UTF_8));
    }

    /** Reads a document of a view's own version, or one that has been marked as older. */
    public static <T> T read(Json document, ViewDefinition<T> view, Mapping mapping) {
        if (document.isObject()) {
            return mapping.read(document, view.folding().type());
        }
        Json[] marked = document.as(Json[].class);
        return requireNonNull(view.conversions().get(marked[0].as(Integer.class)))
                .apply(marked[1], mapping);
    }

    /** Decodes a document, and names its key if that fails. */
    public static <T> T decode(String key, Json document, Function<Json, T> decoder) {
        try {
            return decoder.apply(document);
        } catch (MillraceException e) {
            throw new MillraceException(e.code(), "the document of key " + key + ": " + e.getMessage(), e);
        }
    }

    private static @Nullable Map<String, String> propertiesOf(Class<?> type, Mapping mapping) {
        return mapping.shapeOf(type).map(TypeShape::properties).orElse(null);
    }
}

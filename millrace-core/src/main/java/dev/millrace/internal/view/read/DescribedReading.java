package dev.millrace.internal.view.read;

import dev.millrace.failure.Code;
import dev.millrace.internal.definition.DocumentTypes;
import dev.millrace.internal.json.TypeShape;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import dev.millrace.view.DocumentType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The choice of generations for a reader that brings only the description of a type, and no definition. */
public record DescribedReading<T>(
        DocumentType type, Function<Json, T> decoder, LocalDefinitions definitions, boolean converts)
        implements ReaderType<T> {
    @Override
    public List<Generation> choose(ViewEntry entry) {
        Generation live = entry.requireLive();
        if (type.version() == null) {
            checkHasAllProperties(live.outline());
            return List.of(live);
        }
        Map<String, String> properties = type.properties();
        ViewOutline own = live.outline()
                .ofReader(type.version(), properties == null ? null : new TypeShape(properties), type.convertsFrom());
        return TypedReading.choose(entry, own, definitions, converts, misfit -> {
            throw Code.DEFINITION_CONFLICT.failure("version " + own.version() + " of view " + entry.name()
                    + " has documents of another type than this reader"
                    + own.changeSince(misfit.outline())
                            .map(change -> ", since " + change)
                            .orElse("") + "; read with the definition that the view was built from");
        });
    }

    @Override
    public Function<Json, T> decoderOf(Generation generation) {
        int version = generation.outline().version();
        return type.convertsFrom().contains(version)
                ? document -> decoder.apply(DocumentTypes.ofOlderVersion(version, document))
                : decoder;
    }

    @Override
    public ReaderType<T> unconverted() {
        return new DescribedReading<>(type, decoder, definitions, false);
    }

    /** A property that the view's own type lacks would be null in every document. Only a view written in Java has a type. */
    private void checkHasAllProperties(ViewOutline view) {
        TypeShape shape = view.shape();
        Map<String, String> properties = type.properties();
        if (shape == null || properties == null) {
            return;
        }
        for (String path : properties.keySet()) {
            if (!path.isEmpty()
                    && !path.contains("*")
                    && !path.contains("<")
                    && !shape.mayHave(path.replace("[]", ""))) {
                throw Code.DEFINITION_CONFLICT.failure(
                        "the documents of version " + view.version() + " of view " + view.name() + " have no " + path
                                + "; remove it from the reader's type, or give it the name that the view has");
            }
        }
    }
}

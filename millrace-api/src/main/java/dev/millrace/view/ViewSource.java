package dev.millrace.view;

import dev.millrace.json.Json;

/**
 * The text that a view was compiled from.
 *
 * @param definition the whole definition, from which a {@link Compiler} makes the view again
 * @param programs just the parts that decide keys and documents, defaults filled in. A new version with the same
 *     programs and the same events keeps the documents, and nothing is folded again
 */
public record ViewSource(Json definition, Json programs) {
    /** Makes a view of a definition that the catalog has kept. */
    @FunctionalInterface
    public interface Compiler {
        View<Json> compile(String name, Json definition);
    }
}

package dev.millrace.spi.search;

import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;

/**
 * What a search index is made from.
 *
 * @param layoutVersion the {@link IndexLayout#VERSION} of the release that made it
 */
public record IndexDefinition(Schema schema, SearchOptions options, int layoutVersion) {
    /** Defines a new index. */
    public IndexDefinition(Schema schema, SearchOptions options) {
        this(schema, options, IndexLayout.VERSION);
    }
}

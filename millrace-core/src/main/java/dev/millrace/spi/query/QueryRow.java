package dev.millrace.spi.query;

import dev.millrace.json.Json;
import java.util.List;

/** A document as a query sees it. */
public interface QueryRow {
    /** Returns a document's row, having read all its fields. */
    static QueryRow of(Schema schema, String key, Json document) {
        return new DocumentRow(key, schema.read(document), document);
    }

    String key();

    /** Returns the values of the field with this number in the {@link Schema}; none if it is missing or null. */
    List<Object> values(int field);

    Json document();
}

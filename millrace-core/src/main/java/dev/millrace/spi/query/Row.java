package dev.millrace.spi.query;

import dev.millrace.json.Json;
import java.util.List;

/** A document as a query sees it. */
public interface Row {
    /** Returns a document's row, having read all its fields. */
    static Row of(Schema schema, String key, Json document) {
        return new ReadRow(key, schema.read(document), document);
    }

    String key();

    /** Returns the values of the field with this number in the {@link Schema}; none if it is missing or null. */
    List<Object> values(int field);

    Json document();
}

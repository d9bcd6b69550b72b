package dev.millrace.spi.query;

import dev.millrace.json.Json;
import java.util.List;

/** A row whose fields have all been read from its document. */
record ReadRow(
        @Override String key, FieldValues fields, @Override Json document) implements Row {
    @Override
    public List<Object> values(int field) {
        return fields.values(field);
    }
}

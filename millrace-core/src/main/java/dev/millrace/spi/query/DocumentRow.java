package dev.millrace.spi.query;

import dev.millrace.json.Json;
import java.util.List;

/** A row whose fields have all been read from its document. */
public record DocumentRow(
        @Override String key, FieldValues fields, @Override Json document) implements QueryRow {
    @Override
    public List<Object> values(int field) {
        return fields.values(field);
    }
}

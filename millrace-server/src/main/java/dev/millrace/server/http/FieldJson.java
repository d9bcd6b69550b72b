package dev.millrace.server.http;

import dev.millrace.query.Field;
import java.util.List;

/** A declared field as replies spell it. */
record FieldJson(String name, Field.Type type, boolean indexed) {
    static List<FieldJson> of(List<Field> fields) {
        return fields.stream()
                .map(field -> new FieldJson(field.name(), field.type(), field.hasIndex()))
                .toList();
    }
}

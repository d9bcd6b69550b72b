package dev.millrace.server.http.route;

import dev.millrace.query.Field;
import java.util.List;

/** The JSON form of a declared field. */
record FieldJson(String name, Field.Type type, boolean indexed) {
    static List<FieldJson> of(List<Field> fields) {
        return fields.stream()
                .map(field -> new FieldJson(field.name(), field.type(), field.hasIndex()))
                .toList();
    }
}

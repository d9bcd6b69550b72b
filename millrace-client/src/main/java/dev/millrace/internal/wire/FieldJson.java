package dev.millrace.internal.wire;

import dev.millrace.query.Field;
import java.util.List;

/** The JSON form of a declared field. */
public record FieldJson(String name, Field.Type type, boolean indexed) {
    public static List<FieldJson> of(List<Field> fields) {
        return fields.stream()
                .map(field -> new FieldJson(field.name(), field.type(), field.hasIndex()))
                .toList();
    }

    Field toField() {
        return new Field(name, type, indexed);
    }
}

package dev.millrace.query;

import java.util.List;
import java.util.stream.Stream;

/** The declared fields of a view or collection. A field's place in the list is its number. */
public record Schema(List<Field> fields) {
    public static final Schema EMPTY = new Schema(List.of());

    public Schema {
        fields = List.copyOf(fields);
    }

    /** Returns this schema with one more field. */
    public Schema with(Field field) {
        return new Schema(Stream.concat(fields.stream(), Stream.of(field)).toList());
    }
}

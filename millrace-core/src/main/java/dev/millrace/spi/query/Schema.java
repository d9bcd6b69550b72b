package dev.millrace.spi.query;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.definition.FieldLists;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The declared fields of a view or collection. A field's index in the list is its number. */
public record Schema(List<Field> fields) {
    public static final Schema EMPTY = new Schema(List.of());

    /** The field by which queries refer to a document's key. No schema lists it, and every schema has it. */
    public static final Field KEY = Field.keyword(Field.KEY);

    public Schema {
        fields = FieldLists.checked(fields);
    }

    /** Returns the number of a declared field; -1 for any other name, and for the key. */
    public int numberOf(String name) {
        for (int number = 0; number < fields.size(); number++) {
            if (fields.get(number).name().equals(name)) {
                return number;
            }
        }
        return -1;
    }

    /** Returns a declared field or {@link #KEY}. Names are case-sensitive. */
    public Optional<Field> find(String name) {
        int number = numberOf(name);
        return number >= 0 ? Optional.of(fields.get(number)) : Optional.of(KEY).filter(key -> name.equals(key.name()));
    }

    /**
     * Returns a declared field or {@link #KEY}.
     *
     * @throws MillraceException {@code invalid_query}, with the nearest name, if there is no such field
     */
    public Field field(String name) {
        return find(name).orElseThrow(() -> undeclared(name));
    }

    /** Returns the error for a name that is no field. */
    public MillraceException undeclared(String name) {
        String cure = Spelling.nearest(name, fields.stream().map(Field::name).toList())
                .map(nearest -> "the nearest is " + QueryErrors.quote(nearest) + "; use that, or declare the field")
                .orElse("there are none; declare it under fields");
        return QueryErrors.invalid(QueryErrors.quote(name) + " is not among the declared fields; " + cure);
    }

    /** Picks the fields' values out of a document, in one pass. It never throws for what a document holds. */
    public FieldValues read(Json document) {
        return FieldValues.read(fields, document, Set.of());
    }

    /** Returns what reads one field of this schema, or the key, from rows. */
    public Function<QueryRow, List<Object>> reader(Field field) {
        int number = numberOf(field.name());
        return number < 0 ? row -> List.of(row.key()) : row -> row.values(number);
    }
}

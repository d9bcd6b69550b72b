package dev.millrace.spi.grid;

import dev.millrace.document.Document;
import dev.millrace.spi.query.FieldValues;

/**
 * A count of grid entries.
 *
 * @param documents the entries that are present
 * @param problems the entries that are parked, or have a value that does not fit its field
 */
public record Census(long documents, long problems) {
    public static final Census EMPTY = new Census(0, 0);

    /** Counts one entry. The fields' values matter only if it is present. */
    public static Census of(Document.State state, FieldValues fields) {
        return switch (state) {
            case PRESENT -> new Census(1, fields.misfits().isEmpty() ? 0 : 1);
            case PARKED -> new Census(0, 1);
            case DELETED -> EMPTY;
        };
    }

    public Census minus(Census other) {
        return new Census(documents - other.documents, problems - other.problems);
    }

    public Census plus(Census other) {
        return new Census(documents + other.documents, problems + other.problems);
    }
}

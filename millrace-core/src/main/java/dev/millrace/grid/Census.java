package dev.millrace.grid;

/**
 * A count of grid entries.
 *
 * @param documents the entries that are present
 * @param problems the entries that are parked, or have a value that does not fit its field
 */
public record Census(long documents, long problems) {
    public static final Census EMPTY = new Census(0, 0);

    public Census plus(Census other) {
        return new Census(documents + other.documents, problems + other.problems);
    }
}

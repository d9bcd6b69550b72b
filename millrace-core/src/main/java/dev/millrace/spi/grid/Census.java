package dev.millrace.spi.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;

/**
 * A count of a view's or a collection's entries.
 *
 * @param documents the entries that are present
 * @param problems the entries that are parked, or have a value that does not fit its field
 * @param bytes about how much of the heap the entries take in the grid, with tombstones and indexes
 */
public record Census(long documents, long problems, long bytes) {

    public static final Census EMPTY = new Census(0, 0, 0);

    // What Hazelcast's maps spend on an entry, and its indexes on a value that no other entry has.
    private static final int ENTRY_BYTES = 220;
    private static final int INDEXED_VALUE_BYTES = 320;

    /** From this size on, an array can waste as much of a garbage collector's region as it uses. */
    private static final int LARGE_BYTES = 256 << 10;

    public static Census of(GridEntry entry, Schema schema) {
        return of(entry, schema, schema.read(entry.state() == Document.State.PRESENT ? entry.body() : Json.NULL));
    }

    /** Counts one entry whose fields have been read. Their values matter only if it is present. */
    public static Census of(GridEntry entry, Schema schema, FieldValues fields) {
        boolean isPresent = entry.state() == Document.State.PRESENT;
        long packed = entry.body().size();
        long indexed = 0;
        for (int field = 0; isPresent && field < schema.fields().size(); field++) {
            for (Object value : fields.values(field)) {
                long bytes = value instanceof String text ? bytesOf(text) : ValueOrder.weight(value) / 2;
                packed += bytes;
                indexed += schema.fields().get(field).hasIndex() ? INDEXED_VALUE_BYTES + bytes : 0;
            }
        }

        return new Census(
                isPresent ? 1 : 0,
                hasProblem(entry.state(), fields) ? 1 : 0,
                ENTRY_BYTES + bytesOf(entry.key()) + indexed + (packed < LARGE_BYTES ? packed : 2 * packed));
    }

    public static boolean hasProblem(Document.State state, FieldValues fields) {
        return state == Document.State.PRESENT ? !fields.misfits().isEmpty() : state == Document.State.PARKED;
    }

    public Census minus(Census other) {
        return new Census(documents - other.documents, problems - other.problems, bytes - other.bytes);
    }

    public Census plus(Census other) {
        return new Census(documents + other.documents, problems + other.problems, bytes + other.bytes);
    }

    private static int bytesOf(String text) {
        return text.getBytes(UTF_8).length;
    }
}

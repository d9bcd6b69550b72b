package dev.millrace.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.json.Json;
import dev.millrace.query.Keyed;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.nio.ByteBuffer;

/**
 * A row of a join so far, as {@link Sources} describes it.
 *
 * @param id tells it from all others, and sorts as the first source's key does
 */
record JoinedRow(String id, Json document) {
    private static final int BITS_OF_A_CHARACTER = 14;

    static JoinedRow of(String qualifier, Keyed<Json> first) {
        return new JoinedRow(first.key(), Json.EMPTY_OBJECT).with(qualifier, first);
    }

    /** Returns one of the rows that this one has been taken apart into. */
    JoinedRow part(int number, Json part) {
        return new JoinedRow(
                id + '\0' + (char) (number >> BITS_OF_A_CHARACTER) + (char) (number % (1 << BITS_OF_A_CHARACTER)),
                part);
    }

    /** @param qualifier has no character that JSON escapes */
    JoinedRow with(String qualifier, Keyed<Json> joined) {
        byte[] names = ((document.equals(Json.EMPTY_OBJECT) ? "\"" : ",\"") + Sources.keyProperty(qualifier) + "\":"
                        + Json.of(joined.key()) + ",\"" + qualifier + "\":")
                .getBytes(UTF_8);
        byte[] longer = ByteBuffer.allocate(
                        document.size() + names.length + joined.document().size())
                .put(document.bytes(), 0, document.size() - 1)
                .put(names)
                .put(joined.document().bytes())
                .put((byte) '}')
                .array();
        return new JoinedRow(id, Json.trusted(longer));
    }

    QueryRow read(Schema schema) {
        return QueryRow.of(schema, id, document);
    }
}

package dev.millrace.hazelcast.storage;

import com.hazelcast.nio.serialization.ByteArraySerializer;
import dev.millrace.document.Document;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import dev.millrace.view.Revision;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;

/**
 * A grid entry without its key, as one immutable array. Its fields' values are picked out once, by the writer, so that
 * neither an index nor a query parses JSON.
 *
 * <p>Format 1: format, state, problems (0 or 1), revision, expiry, position, tag, body, and for a document that is
 * present the values of each field: null for none, a list for several. The last four bytes are what the entry counts against the
 * budget.
 */
public final class PackedEntry {
    private static final int FORMAT = 1;
    private static final int STATE_AT = 1;
    private static final int PROBLEMS_AT = 2;
    private static final int REVISION_AT = 3;

    /** A state's place in this list is part of the format. */
    private static final List<Document.State> STATES =
            List.of(Document.State.PRESENT, Document.State.DELETED, Document.State.PARKED);

    private final byte[] bytes;

    private PackedEntry(byte[] bytes) {
        this.bytes = bytes;
    }

    public static PackedEntry of(GridEntry entry, Schema schema) {
        boolean isPresent = entry.state() == Document.State.PRESENT;
        FieldValues fields = schema.read(isPresent ? entry.body() : Json.NULL);
        Census census = Census.of(entry, schema, fields);
        ValueWriter out = new ValueWriter()
                .count(FORMAT)
                .count(STATES.indexOf(entry.state()))
                .count(census.problems())
                .count(entry.revision().value())
                .value(entry.expiresAt())
                .count(entry.position().major())
                .count(entry.position().minor())
                .value(entry.tag())
                .bytes(entry.body().bytes());
        for (int field = 0; isPresent && field < schema.fields().size(); field++) {
            List<Object> values = fields.values(field);
            out.value(values.isEmpty() ? null : values.size() == 1 ? values.get(0) : values);
        }
        return new PackedEntry(out.bytes(ByteBuffer.allocate(Integer.BYTES)
                        .putInt((int) Math.min(census.bytes(), Integer.MAX_VALUE))
                        .array())
                .toBytes());
    }

    public GridEntry toEntry(String key) {
        var in = new ValueReader(bytes, REVISION_AT);
        var revision = new Revision(in.count());
        var expiresAt = (Instant) in.value();
        var position = new Position(in.count(), (int) in.count());
        var tag = (String) in.value();
        return new GridEntry(key, revision, position, state(), Json.trusted(in.bytes()), expiresAt, tag);
    }

    public Document.State state() {
        return STATES.get(bytes[STATE_AT]);
    }

    public Census census() {
        return new Census(
                state() == Document.State.PRESENT ? 1 : 0,
                bytes[PROBLEMS_AT],
                ByteBuffer.wrap(bytes).getInt(bytes.length - Integer.BYTES));
    }

    public Revision revision() {
        return new Revision(new ValueReader(bytes, REVISION_AT).count());
    }

    public boolean isVisible(Instant now) {
        var in = new ValueReader(bytes, REVISION_AT);
        in.count();
        return GridEntry.isVisible(state(), (Instant) in.value(), now);
    }

    public Json body() {
        return Json.trusted(atBody().bytes());
    }

    @SuppressWarnings("unchecked") // Every list is a list of objects.
    public List<Object> values(int field) {
        if (state() != Document.State.PRESENT) {
            return List.of();
        }
        ValueReader body = atBody();
        int length = (int) body.count();
        var in = new ValueReader(bytes, body.position() + length);
        for (int earlier = 0; earlier < field; earlier++) {
            in.skipValue();
        }
        Object values = in.value();
        return values == null ? List.of() : values instanceof List ? (List<Object>) values : List.of(values);
    }

    private ValueReader atBody() {
        var in = new ValueReader(bytes, REVISION_AT);
        in.count();
        in.skipValue();
        in.count();
        in.count();
        in.skipValue();
        return in;
    }

    /** Entries are sent, in calls and in migrations, as the same bytes in which they are held. */
    public record EntrySerializer(int typeId) implements ByteArraySerializer<PackedEntry> {
        @Override
        public int getTypeId() {
            return typeId;
        }

        @Override
        public byte[] write(PackedEntry entry) {
            return entry.bytes;
        }

        @Override
        public PackedEntry read(byte[] bytes) {
            Limits.checkFormat("another member's grid entry", bytes[0], FORMAT);
            return new PackedEntry(bytes);
        }
    }
}

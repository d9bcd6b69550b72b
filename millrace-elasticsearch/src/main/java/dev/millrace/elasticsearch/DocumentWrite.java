package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.millrace.document.Document;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A write that the server takes only if its version is above the one that it holds.
 *
 * @param isTombstone whether the document is deleted or parked, or the server has rejected it
 */
record DocumentWrite(Document document, long version, ByteBuffer lines, boolean isTombstone) implements BulkAction {
    static BulkAction of(Document document, long version, SourceFormat source) {
        return new DocumentWrite(
                document,
                version,
                lines(document, version, source.of(document, version)),
                document.state() != Document.State.PRESENT);
    }

    /** A tombstone takes a rejected document's place, so that an older revision is no longer served. */
    @Override
    public Optional<BulkAction> standIn(String reason) {
        return isTombstone
                ? Optional.empty()
                : Optional.of(new DocumentWrite(
                        document,
                        version,
                        lines(document, version, SourceFormat.rejected(document, version, reason)),
                        true));
    }

    private static ByteBuffer lines(Document document, long version, byte[] source) {
        var head = new StringBuilder("{\"index\":{\"_id\":\"");
        JsonStringEncoder.getInstance().quoteAsString(document.key(), head);
        head.append("\",\"version_type\":\"external\",\"version\":")
                .append(version)
                .append("}}\n");
        byte[] start = head.toString().getBytes(UTF_8);
        return ByteBuffer.allocate(start.length + source.length + 1)
                .put(start)
                .put(source)
                .put((byte) '\n');
    }
}

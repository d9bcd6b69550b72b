package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.millrace.document.Document;
import java.nio.ByteBuffer;

/**
 * One item of a bulk: a write that the server takes only if its version is above the one that it holds.
 *
 * @param lines what is sent for it
 * @param standIn whether it is the tombstone of a document that the server has rejected
 */
record Action(Document document, long version, ByteBuffer lines, boolean standIn) {
    static Action index(Document document, long version, Source source) {
        return new Action(document, version, lines(document, version, source.of(document, version)), false);
    }

    /** Returns the tombstone that takes this document's place, so that an older revision is no longer served. */
    Action rejected(String reason) {
        return new Action(
                document, version, lines(document, version, Source.rejected(document, version, reason)), true);
    }

    int size() {
        return lines.capacity();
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

package dev.millrace.server.importer;

import dev.millrace.json.Json;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Gives an event without an id one that a later import of the same record gives it again: a hash of stream, type and
 * the content's {@link Meaning}, and how often the same came before.
 */
final class DerivedIds {

    private final Fingerprints seen = new Fingerprints();
    private final Fingerprints repeats = new Fingerprints();
    private final Map<String, String> foldedHeadings = new HashMap<>();

    /** @param isRow whether the content's names are column headings */
    String next(String stream, String type, Json content, boolean isRow) {
        String meaning = isRow
                ? Meaning.of(content, heading -> foldedHeadings.computeIfAbsent(heading, Columns::fold))
                : Meaning.of(content);
        ByteBuffer digest = Fingerprints.digest(stream + "\n" + type + "\n" + meaning);
        // Two records whose first 64 bits agree share a count, and still differ in the other bits of their ids.
        long hash = digest.getLong(0);
        long before = 0;
        if (seen.put(hash, 0) != Fingerprints.ABSENT) {
            before = Math.max(0, repeats.get(hash)) + 1;
            repeats.put(hash, before);
        }
        return HexFormat.of().toHexDigits(hash) + HexFormat.of().toHexDigits(digest.getLong(Long.BYTES)) + "-" + before;
    }
}

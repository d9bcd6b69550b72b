package dev.millrace.server.importer.dedup;

import dev.millrace.json.Json;
import dev.millrace.server.importer.parse.Columns;
import dev.millrace.server.importer.spool.Fingerprints;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeSet;

/**
 * Gives an event without an id one that a later import of the same record gives it again: a hash of stream, type, tags and the content's {@link CanonicalJson}, and how often the same came before. The stored id adds an {@link ImportMark}.
 */
public final class DerivedIds {

    private final Fingerprints seen = new Fingerprints();
    private final Map<String, String> foldedHeadings = new HashMap<>();

    /** Returns a fingerprint of all that an id is made from but for the count. */
    public static long contentOf(String id) {
        return HexFormat.fromHexDigitsToLong(id, 0, 2 * Long.BYTES);
    }

    /** Joins a type and its tags, in whatever order they were given. Neither can hold a tab. Ids are made from it, so it must never change. */
    public static String kindOf(String type, Collection<String> tags) {
        return tags.isEmpty() ? type : type + "\t" + String.join("\t", new TreeSet<>(tags));
    }

    /** Returns the next id for this content. {@code isRow} says whether its names are column headings. */
    public String next(String stream, String kind, Json content, boolean isRow) {
        String hash = hash(stream, kind, content, isRow);
        // Two records whose first 64 bits agree share a count, and still differ in the other bits of their ids.
        long key = contentOf(hash);
        long before = seen.has(key) ? seen.get(key) + 1 : 0;
        seen.put(key, before);
        return hash + "-" + before;
    }

    /** Returns an id without its count. */
    public String hash(String stream, String kind, Json content, boolean isRow) {
        String meaning = isRow
                ? CanonicalJson.of(content, heading -> foldedHeadings.computeIfAbsent(heading, Columns::fold))
                : CanonicalJson.of(content);
        return HexFormat.of()
                .formatHex(
                        Fingerprints.digest(stream + "\n" + kind + "\n" + meaning)
                                .array(),
                        0,
                        2 * Long.BYTES);
    }
}

package dev.millrace.document;

import dev.millrace.cluster.Partitions;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;

/**
 * What one key's events have been folded into.
 *
 * @param key any text of up to 512 bytes without NUL; keys of Millrace's own begin with a control character
 * @param position of the last event taken in
 * @param body the document if present, the cause if parked, JSON's null if deleted
 * @param memo what the fold remembers beside the document and through deletion; mostly JSON's null
 */
public record Document(String key, Revision revision, Position position, State state, Json body, Json memo) {
    /** What a key holds. */
    public enum State {
        PRESENT,
        /** A tombstone: it keeps the revision, so that a late write cannot bring the document back. */
        DELETED,
        /** The fold failed. */
        PARKED
    }

    /** Returns the state of a key before its first event. */
    public static Document unborn(String key) {
        return new Document(key, Revision.NONE, Position.START, State.DELETED, Json.NULL, Json.NULL);
    }

    public int partition() {
        return Partitions.of(key);
    }

    /** Returns about how many bytes it takes. */
    public int size() {
        return key.length() + body.size() + memo.size();
    }
}

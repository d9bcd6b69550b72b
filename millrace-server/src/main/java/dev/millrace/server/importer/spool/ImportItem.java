package dev.millrace.server.importer.spool;

import dev.millrace.json.Json;

/**
 * A record that has been checked.
 *
 * @param number counts the file's records from 1
 * @param name the stream or the key
 * @param id the event's id; empty for a document
 * @param json the event without its id, or the collection's entry
 */
public record ImportItem(long line, long number, String name, String id, Json json, Traits traits) {
    /**
     * What an event is compared with the log by. A fingerprint that does not apply is 0.
     *
     * @param derived whether the id was made from the record's content
     * @param comparable whether an event with another id and the same data may be this record
     * @param millis the event's time, or {@link #NO_TIME}
     * @param content a fingerprint of a derived id and the time, or else of type, tags and data
     * @param source a fingerprint of a CloudEvent's source
     * @param written a fingerprint of the record as the file has it, where the event does not show that
     */
    public record Traits(boolean derived, boolean comparable, long millis, long content, long source, long written) {
        public static final long NO_TIME = Long.MAX_VALUE;
        public static final Traits NONE = new Traits(false, false, NO_TIME, 0, 0, 0);
    }

    /** Returns the fingerprint of an id within its stream. */
    public static long key(String stream, String id) {
        return Fingerprints.of(stream + "\n" + id);
    }

    public long key() {
        return key(name, id);
    }

    public ImportItem withId(String other) {
        return new ImportItem(line, number, name, other, json, traits);
    }

    /** Returns what one request may not hold twice. */
    public String identity() {
        return name + "\n" + id;
    }

    /** Returns the bytes that it takes in a request, or a little more. */
    public int size() {
        return json.size() + 3 * (name.length() + id.length());
    }
}

package dev.millrace.server.importer;

import dev.millrace.json.Json;

/**
 * A record that is ready to send.
 *
 * @param number counts the file's records from 1
 * @param name the stream or the key
 * @param id the event's id; empty for a document
 * @param derived whether the id was made from the record's content
 * @param json as the request's array holds it
 */
record Item(long line, long number, String name, String id, boolean derived, Json json) {
    /** Returns what one request may not hold twice. */
    String identity() {
        return name + "\n" + id;
    }
}

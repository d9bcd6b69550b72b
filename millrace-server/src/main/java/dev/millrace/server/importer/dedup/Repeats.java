package dev.millrace.server.importer.dedup;

/** What to do with records that are like events which the log has. */
public enum Repeats {
    /** They are those events, and are left out. */
    SKIP,
    /** They happened again: every record of the file is an event of its own. */
    ADD
}

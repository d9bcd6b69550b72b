package dev.millrace.server.importer;

/** How a record stands to the log. */
enum Fate {
    NEW,
    /** New, but another source's CloudEvent has its id. */
    QUALIFIED,
    /** The log has just this event. */
    PRESENT,
    /** The log has what may be this record, imported with other options or saved otherwise. */
    ALIKE,
    /** The log has its id, with another type, data or time. */
    CHANGED
}

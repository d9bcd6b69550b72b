package dev.millrace.server.importer.dedup;

/** Whether the log already has a record. */
public enum RecordStatus {
    NEW,
    /** New, but another source's CloudEvent has its id. */
    QUALIFIED,
    /** The log has exactly this event. */
    PRESENT,
    /** The log has what may be this record, imported with other options or saved in another format. */
    ALIKE,
    /** The log has its id, with another type, data or time. */
    CHANGED
}

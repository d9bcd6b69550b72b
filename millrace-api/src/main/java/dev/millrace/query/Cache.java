package dev.millrace.query;

/** Whether the grid holds the documents of a view or a collection. That decides how fast a read is, never what it says. */
public enum Cache {
    /** They are in the grid while they fit, and are otherwise read from the document store and the search index. */
    AUTO,
    /**
     * They must be in the grid, so others leave it to make room. If they still do not fit, reads go on as with {@link #AUTO},
     * but the status reports an error and a new version is held.
     */
    ALL,
    /** They are never in the grid. */
    NONE
}

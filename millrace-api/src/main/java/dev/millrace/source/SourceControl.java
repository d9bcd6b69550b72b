package dev.millrace.source;

import dev.millrace.failure.MillraceException;

/** Operates a source. Changes are kept in the log's store, so they last across restarts and hold in every site. */
public interface SourceControl {
    SourceStatus status();

    /** Stops taking changes in. A paused source holds nothing back in its database. */
    SourceStatus pause();

    SourceStatus resume();

    /**
     * Compares every row with the log, and appends those that differ. It returns at once; a read after the head waits for
     * it. For a topic, it accepts the loss of records that the broker has deleted, and goes on.
     */
    SourceStatus rescan();

    /**
     * Stops the source, and removes what Millrace made for it in its database. Its events and views stay. A start that still
     * declares it brings it back.
     *
     * @throws MillraceException {@code wrong_state} if another member runs it and this one does not declare it, and so cannot reach its database
     */
    void drop();
}

package dev.millrace.internal.source;

import org.jspecify.annotations.Nullable;

/**
 * What the member that runs a source says of it. It is a record rather than an event, so that a source with nothing to
 * append does not move the log's head.
 *
 * @param version of the progress event that it builds on. While that is the last, the report's progress replaces the event's
 * @param lagMillis null while it is unknown
 * @param answered the highest of the entry's asks for which the source has caught up
 */
record SourceReport(
        long version,
        SourceProgress progress,
        @Nullable Long lagMillis,
        @Nullable String error,
        long answered) {
    static final SourceReport NONE = new SourceReport(-1, SourceProgress.START, null, null, 0);
}

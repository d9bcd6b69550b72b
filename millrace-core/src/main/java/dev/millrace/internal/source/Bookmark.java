package dev.millrace.internal.source;

import org.jspecify.annotations.Nullable;

/**
 * How far a source has been read.
 *
 * @param token where its feed goes on; null at first
 * @param scan null unless one is under way
 * @param rescans how many of the operators' requests for a scan have been taken up
 */
record Bookmark(@Nullable String token, @Nullable Scan scan, long rescans) {
    static final Bookmark START = new Bookmark(null, null, 0);

    /**
     * A scan reads all of the source's rows, and then looks in the log for rows that the source no longer has.
     *
     * @param isFirst whether the log had no rows when it began, which spares it the second part
     */
    record Scan(boolean isFirst, boolean isInLog, @Nullable String after) {}

    Bookmark withToken(String token) {
        return new Bookmark(token, scan, rescans);
    }

    Bookmark withScan(@Nullable Scan scan) {
        return new Bookmark(token, scan, rescans);
    }
}

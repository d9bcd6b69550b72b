package dev.millrace.internal.source;

import dev.millrace.internal.event.SourceEvents;

/** The data of the event that is appended with each of a source's batches. The counts are of its streams' last events. */
record SourceProgress(Bookmark bookmark, long rows, long problems) {
    static final SourceProgress START = new SourceProgress(Bookmark.START, 0, 0);

    SourceProgress at(Bookmark bookmark) {
        return new SourceProgress(bookmark, rows, problems);
    }

    /** Counts a stream's last event in, or with -1 out. */
    SourceProgress counting(String type, int step) {
        return switch (type) {
            case SourceEvents.WRITTEN -> new SourceProgress(bookmark, rows + step, problems);
            case SourceEvents.REFUSED -> new SourceProgress(bookmark, rows, problems + step);
            default -> this;
        };
    }
}

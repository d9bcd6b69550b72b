package dev.millrace.internal.log.notice;

import dev.millrace.log.Expected;
import dev.millrace.log.Position;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogReader;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a process knows of the log's erasures and floors at one moment.
 *
 * @param mark the store's {@link LogReader#noticeMark} when this was read
 * @param erasures how many requests there are
 * @param lastErasure the position of the last, or the log's start
 * @param pendingSince when the oldest request was made that is not done; null if all are
 * @param floorsVersion of the event that holds the floors; {@link Batch#NO_VERSION} if there is none
 * @param floorsPosition of that event, or the log's start
 */
public record Notices(
        long mark,
        long erasures,
        Position lastErasure,
        @Nullable Instant pendingSince,
        Floors floors,
        long floorsVersion,
        Position floorsPosition) {

    static final Notices NONE = new Notices(0, 0, Position.START, null, Floors.NONE, Batch.NO_VERSION, Position.START);

    /** Returns the expectation that the floors have not changed. */
    public Expected sameFloors() {
        return expecting(floorsVersion);
    }

    /** Returns the expectation that there is no further request. */
    public Expected sameErasures() {
        return expecting(erasures - 1);
    }

    private static Expected expecting(long last) {
        return last == Batch.NO_VERSION ? Expected.none() : Expected.version(last);
    }
}

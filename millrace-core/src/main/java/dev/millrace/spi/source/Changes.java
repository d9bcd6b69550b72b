package dev.millrace.spi.source;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one poll says of one source.
 *
 * @param keys the rows to read again; one may be named needlessly
 * @param records of a source without rows, what is to be appended, in order
 * @param isStale whether rows may have changed that no poll names, so that all must be scanned
 * @param token where a feed goes on once all this is in the log; null to stay at the last
 * @param isCaughtUp whether the database had nothing more to tell
 * @param hasPassedMark whether all changes before the source's last {@linkplain Feed#mark mark} have now been named
 * @param fault why the source cannot be read just now, while the feed goes on
 */
public record Changes(
        Collection<String> keys,
        List<Row> records,
        boolean isStale,
        @Nullable String token,
        boolean isCaughtUp,
        boolean hasPassedMark,
        @Nullable String fault) {

    public static Changes waitingFor(String fault) {
        return new Changes(List.of(), List.of(), false, null, false, false, fault);
    }
}

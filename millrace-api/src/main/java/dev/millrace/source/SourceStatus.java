package dev.millrace.source;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a source is doing.
 *
 * @param rows how many of its keys have a value in the log
 * @param problems how many of its keys have one that could not be taken; its views list them
 * @param lag how long ago it last had all of its database's changes; null while that is unknown
 * @param error what it waits for, if it does
 */
public record SourceStatus(
        String name,
        State state,
        long rows,
        long problems,
        @Nullable Duration lag,
        @Nullable String error) {
    /** What a source is busy with. */
    public enum State {
        /** It compares all rows with the log, and follows changes meanwhile. */
        SCANNING,
        FOLLOWING,
        PAUSED,
        /** It cannot work just now, and keeps trying. */
        WAITING
    }
}

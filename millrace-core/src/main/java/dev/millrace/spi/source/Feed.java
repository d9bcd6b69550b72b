package dev.millrace.spi.source;

import dev.millrace.internal.limit.Limits;
import java.util.Map;
import java.util.Set;

/** The changes of one database's sources. It is for one thread, and is closed after any failure. */
public interface Feed extends AutoCloseable {
    /** The most {@linkplain Changes#records records} that one poll may give a source. */
    int MOST_RECORDS = Limits.APPEND_EVENTS - 1;

    /** The most bytes of them, though one record is always allowed. */
    int MOST_BYTES = 2 << 20;

    /**
     * Returns what has changed since the last call, by source. It waits a moment at most. A source that is left out has
     * no news.
     *
     * @param paused the sources that take nothing just now. Each either stays at its token or is reported as stale
     */
    Map<String, Changes> poll(Set<String> paused);

    /** Returns the reader of a source that has rows and no fault. It sees every change that a poll has named. */
    default RowReader rows(String source) {
        throw new UnsupportedOperationException(source + " has no rows");
    }

    /** Notes the database's present position. Later polls say whether the source {@linkplain Changes#hasPassedMark has passed it}. */
    void mark(String source);

    /** Hears that these tokens, by source, are durable in the log, so that the database may forget what precedes them. */
    default void confirm(Map<String, String> tokens) {}

    /** Lets a source without rows go on although records that it has not read have been deleted. */
    default void skipLost(String source) {}

    /** Returns whether the feed must be opened anew, as after a change of schema. */
    default boolean isOutdated() {
        return false;
    }

    /** Removes from the database what is of no use once this member has stopped. It is called before a last close. */
    default void leave() {}

    /** Makes a call that is blocked fail. Any thread may call this. */
    void abort();

    @Override
    void close();
}

package dev.millrace.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the log's streams, in order of id.
 *
 * @param cursor for the next page; null on the last
 */
public record Streams(List<Listed> streams, @Nullable String cursor) {
    /** A stream, and the version of its last event. */
    public record Listed(StreamId stream, Version version) {}
}

package dev.millrace.internal.source;

import dev.millrace.document.Catalog;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.log.Append;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.source.Feed;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The log, as sources use it.
 *
 * @param appender appends atomically, also to the streams that users may not write
 */
public record SourceLog(LogReader reader, Catalog records, Consumer<List<Append>> appender) {
    /** What the system streams of all sources begin with. */
    static final String PROGRESS = "source/";

    static final int STREAMS_PER_PAGE = 2 * Feed.MOST_RECORDS;

    static StreamId progressOf(String source) {
        return SystemStreams.named(PROGRESS + source);
    }

    Optional<Event> last(StreamId stream) {
        return reader.readStream(stream, new Version(Long.MAX_VALUE), Direction.BACKWARD, 1, 1).stream()
                .findFirst();
    }

    /**
     * Passes on the last events of the next of a source's streams.
     *
     * @param after what the last call returned; null to begin
     * @return where to go on; null at the end
     */
    @Nullable
    String lastEvents(String source, @Nullable String after, Consumer<Event> found) {
        List<StreamId> streams =
                reader.streams(SourceEvents.prefixOf(source), after == null ? "" : after, STREAMS_PER_PAGE);
        lastEvents(streams, found);
        return streams.isEmpty() ? null : streams.get(streams.size() - 1).value();
    }

    void lastEvents(List<StreamId> streams, Consumer<Event> found) {
        if (!streams.isEmpty()) {
            reader.lastEvents(streams, found);
        }
    }

    void allLastEvents(String source, Consumer<Event> found) {
        String after = null;
        do {
            after = lastEvents(source, after, found);
        } while (after != null);
    }
}

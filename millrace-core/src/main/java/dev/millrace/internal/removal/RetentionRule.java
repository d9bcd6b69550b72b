package dev.millrace.internal.removal;

import dev.millrace.erasure.Retention;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One limit on the streams with a prefix.
 *
 * @param isPrivate whether only those who name the prefix get these streams
 * @param limit in milliseconds if it is by age, and otherwise in events
 */
public record RetentionRule(String streams, boolean isPrivate, boolean isByAge, long limit) {

    public static List<RetentionRule> of(Retention retention) {
        return Stream.concat(
                        Stream.ofNullable(retention.maxCount())
                                .map(count -> new RetentionRule(retention.streams(), false, false, count)),
                        Stream.ofNullable(retention.maxAge())
                                .map(age -> new RetentionRule(retention.streams(), false, true, age.toMillis())))
                .toList();
    }

    /** Keeps only the last event of streams that are not users' own. */
    public static RetentionRule lastOnly(String streams) {
        return new RetentionRule(streams, true, false, 1);
    }

    /** Returns the floor that it raises, before anything has been deleted. */
    public Floor floor() {
        return new Floor(streams, isPrivate, isByAge, Position.START, Position.START, Position.END, Set.of(), Set.of());
    }

    /** A lower count must look at the log again, and any age goes on where another has stopped. */
    String key() {
        return (isByAge ? "age " : "count " + limit + " ") + streams;
    }

    boolean takes(StreamId stream) {
        return stream.value().startsWith(streams) && SystemStreams.has(stream) == SystemStreams.isId(streams);
    }
}

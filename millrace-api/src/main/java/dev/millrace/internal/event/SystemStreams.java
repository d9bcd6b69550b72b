package dev.millrace.internal.event;

import dev.millrace.internal.limit.Names;
import dev.millrace.log.StreamId;

/**
 * The streams that Millrace writes for itself. Their ids begin with a control character, which no user's id has ever been
 * allowed, and no filter or query takes their events.
 */
public final class SystemStreams {
    private static final String PREFIX = "\u001fmillrace/";

    /** The requests to erase. */
    public static final StreamId ERASURES = named("erasures");

    /** How far purges and retention have changed the log. Only its last event counts. */
    public static final StreamId FLOORS = named("floors");

    private SystemStreams() {}

    public static StreamId named(String name) {
        return new StreamId(PREFIX + name);
    }

    public static boolean has(StreamId stream) {
        return isId(stream.value());
    }

    public static boolean isId(String stream) {
        return stream.startsWith(PREFIX);
    }

    /** Returns the id of a stream that a user may read or write. */
    public static StreamId ofUser(String stream) {
        return new StreamId(Names.checkId("stream id", stream));
    }
}

package dev.millrace.log;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Names;

/** The id of a stream: 1 to 512 bytes of UTF-8 without control characters, compared exactly. */
public record StreamId(@JsonValue String value) {
    public StreamId {
        if (value == null || !SystemStreams.isId(value)) {
            Names.checkId("stream id", value);
        }
    }

    @Override
    public String toString() {
        return value;
    }
}

package dev.millrace.log;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.failure.Code;

/** An event's number in its stream, from 0 with no gap. */
public record Version(@JsonValue long value) {
    public static final Version FIRST = new Version(0);

    public Version {
        if (value < 0) {
            throw Code.INVALID_INPUT.failure("version " + value + " is negative; versions count from 0");
        }
    }

    public Version next() {
        return new Version(value + 1);
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}

package dev.millrace.log;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.failure.Code;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * An event's place in the whole log. Positions are ordered but not consecutive, and their text sorts in log order.
 * Only a log's back end gives meaning to the two parts; neither is negative.
 */
public record Position(long major, int minor) implements Comparable<Position> {
    /** Before every event: the head of an empty log. */
    public static final Position START = new Position(0, 0);

    /** After every event. */
    public static final Position END = new Position(Long.MAX_VALUE, Integer.MAX_VALUE);

    private static final Pattern TEXT = Pattern.compile("[0-7][0-9a-f]{15}([0-7][0-9a-f]{7})?");
    private static final int MAJOR_DIGITS = 16;

    /** Reads what {@link #toString} wrote. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Position parse(String text) {
        if (!TEXT.matcher(text).matches()) {
            throw Code.INVALID_INPUT.failure(
                    "that is not a position; give one exactly as an append or a read returned it");
        }
        return new Position(
                HexFormat.fromHexDigitsToLong(text, 0, MAJOR_DIGITS),
                HexFormat.fromHexDigits(text, MAJOR_DIGITS, text.length()));
    }

    /** Returns the least position above this one, where a read that excludes this one starts. */
    public Position next() {
        if (minor < Integer.MAX_VALUE) {
            return new Position(major, minor + 1);
        }
        return major == Long.MAX_VALUE ? END : new Position(major + 1, 0);
    }

    /** In a log whose positions are whole numbers from 1, returns the first that a read from this position may give. */
    public long firstWhole(Direction direction) {
        return direction == Direction.BACKWARD
                ? major
                : Math.max(1, minor == 0 || major == Long.MAX_VALUE ? major : major + 1);
    }

    public boolean isAfter(Position other) {
        return compareTo(other) > 0;
    }

    public Position max(Position other) {
        return isAfter(other) ? this : other;
    }

    public Position min(Position other) {
        return isAfter(other) ? other : this;
    }

    @Override
    public int compareTo(Position other) {
        return major != other.major ? Long.compare(major, other.major) : Integer.compare(minor, other.minor);
    }

    @JsonValue
    @Override
    public String toString() {
        HexFormat hex = HexFormat.of();
        return minor == 0 ? hex.toHexDigits(major) : hex.toHexDigits(major) + hex.toHexDigits(minor);
    }
}

package dev.millrace.spi.log;

import dev.millrace.log.Position;
import java.util.List;
import java.util.Set;

/**
 * The events after a position that have all of some tags and one of some types. For back ends.
 *
 * @param types empty for any type
 */
public record Clause(List<String> tags, Set<String> types, Position after) {

    /** No tag of a user's holds a control character. */
    private static final char TYPE_MARK = 2;

    /** Returns the tag under which {@link LogReader#indexTypes} enters the events of a type. */
    public static String tagOfType(String type) {
        return TYPE_MARK + type;
    }
}

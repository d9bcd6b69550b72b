package dev.millrace.log;

import java.util.Set;

/**
 * An event's class that names its own tags, so that no append can forget them.
 *
 * <pre>{@code
 * record SeatTaken(String course, String student) implements Tagged {
 *     public Set<String> tags() { return Set.of("course:" + course, "student:" + student); }
 * }
 * }</pre>
 */
public interface Tagged {

    /** Is called when the event is appended. Events that are stored already keep the tags that they have. */
    Set<String> tags();
}

package dev.millrace.erasure;

import dev.millrace.log.Position;
import java.util.Set;

/**
 * What retention has deleted from the streams with a prefix. A backup carries it, so that the restored log refuses the same
 * views and decisions.
 *
 * @param isPrivate whether only those who name the prefix get these streams
 * @param byAge whether events have expired by age, and not only by count
 * @param through the log is short of events up to here, and whole after it
 * @param types of the deleted events
 * @param tagKinds what their tags have up to the first colon
 */
public record ExpiredHistory(
        String streams, boolean isPrivate, boolean byAge, Position through, Set<String> types, Set<String> tagKinds) {}

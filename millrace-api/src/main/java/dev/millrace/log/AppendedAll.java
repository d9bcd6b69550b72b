package dev.millrace.log;

import java.util.List;

/**
 * The answer to an atomic append to several streams.
 *
 * @param results one for each append, in the order given
 */
public record AppendedAll(List<Appended> results) {
    /** Returns the highest position among the results. */
    public Position position() {
        return results.stream().map(Appended::position).reduce(Position.START, Position::max);
    }
}

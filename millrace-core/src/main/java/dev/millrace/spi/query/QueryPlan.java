package dev.millrace.spi.query;

import java.util.Optional;

/**
 * A query that is ready to run on the members that hold the data.
 *
 * @param <R> its result
 */
public interface QueryPlan<R> {
    Schema schema();

    /** Returns the filter, from which a grid may choose an index. The {@link Tally} applies it in full regardless. */
    Condition where();

    /** Returns nothing if the result needs every matching row, or is ordered by anything but fields. */
    Optional<Seek> seek();

    /** Returns a new, empty tally. */
    Tally<R> tally();

    /** Returns the plan in the form in which it travels to other members. */
    byte[] encode();
}

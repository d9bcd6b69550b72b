package dev.millrace.spi.query;

/**
 * Gathers a plan's result from rows and from other members' tallies, in memory bounded by that result. For one thread at a time.
 *
 * <p>It belongs to the read on whose thread it was made, and throws once that has been abandoned, or is out of time or memory.
 */
public interface Tally<R> {
    /**
     * Adds a row if the plan's filter holds for it. Each row is offered at most once.
     *
     * @return false if the result is full of rows that come before this one, so that none after it can count
     */
    boolean add(QueryRow row);

    /** Returns what has been gathered, in the form in which it travels to another member, and ends the use of this tally. */
    byte[] encode();

    /** Adds what another tally of the same plan has gathered. */
    void merge(byte[] encoded);

    R result();
}

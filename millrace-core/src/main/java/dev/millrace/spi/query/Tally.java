package dev.millrace.spi.query;

/** Gathers a plan's result from rows and from other members' tallies, in memory bounded by that result. For one thread. */
public interface Tally<R> {
    /**
     * Adds a row if the plan's filter holds for it. Each row is offered at most once.
     *
     * @return false if the result is full of rows that come before this one, so that none after it can count
     */
    boolean add(QueryRow row);

    /** Returns what has been gathered, in the form in which it travels to another member. */
    byte[] encode();

    /** Adds what another tally of the same plan has gathered. */
    void merge(byte[] encoded);

    R result();
}

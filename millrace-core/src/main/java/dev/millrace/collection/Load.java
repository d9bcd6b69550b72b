package dev.millrace.collection;

/** Fills some partitions of the grid from the store, a bounded step at a time. */
interface Load {
    /** Does one step, which may be repeated if it throws, and says whether the load is over. */
    boolean advance();
}

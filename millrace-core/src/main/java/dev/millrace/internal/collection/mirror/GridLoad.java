package dev.millrace.internal.collection.mirror;

/** Fills some partitions of the grid from the store, a bounded step at a time. */
interface GridLoad {
    /** Does one step, which may be repeated if it throws, and says whether the load is over. */
    boolean advance();
}

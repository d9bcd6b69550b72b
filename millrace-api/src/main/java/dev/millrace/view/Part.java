package dev.millrace.view;

/** A part of a view's work that can be paused or throttled. */
public enum Part {
    /** Writing the live search index. */
    SEARCH,
    /** Folding the live generation, which its index cannot pass. */
    GRID,
    /** All the work of a build. */
    BUILD
}

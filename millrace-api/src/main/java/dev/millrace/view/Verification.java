package dev.millrace.view;

import java.util.List;

/**
 * How a view's copies compare with a replay of the log.
 *
 * @param checked how many keys were compared
 * @param unchecked how many could not be, since retention has deleted events that their documents were folded from
 * @param found how many differences there were
 * @param differences the first 10,000 of them
 * @param repaired whether a repair was asked for and fixed them all
 */
public record Verification(long checked, long unchecked, long found, List<Difference> differences, boolean repaired) {
    /** One key that is wrong in one copy. */
    public record Difference(String key, Copy copy, Kind kind) {}

    /** A place where documents are kept. */
    public enum Copy {
        DOCUMENTS,
        GRID,
        INDEX,
        /** The log, as a copy of the view's source. */
        LOG
    }

    /** How a key is wrong. */
    public enum Kind {
        MISSING,
        EXTRA,
        DIFFERENT
    }
}

package dev.millrace.view;

import dev.millrace.log.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operates a view. Changes are kept in the catalog, so they last across restarts and hold on every member. Each returns
 * the status at once, or throws {@code wrong_state} if it does not apply.
 */
public interface ViewControl {
    ViewStatus status();

    /** Returns the live generation's problems, up to a limit. */
    default List<Problem> problems(int limit) {
        return problems(null, limit).problems();
    }

    /**
     * Returns a page of the live generation's problems.
     *
     * @param cursor of the page before, or null. It is {@code wrong_state} once another generation is live
     */
    Problems problems(@Nullable String cursor, int limit);

    /** Returns the problems of the build under way, up to a limit. */
    default List<Problem> buildProblems(int limit) {
        return buildProblems(null, limit).problems();
    }

    /** Returns a page of the problems of the build under way, as {@link #problems(String, int)} does. */
    Problems buildProblems(@Nullable String cursor, int limit);

    /** Returns the newest of the events that made a key's document, newest first. It may read much of the log. */
    List<Event> history(String key, int limit);

    /**
     * Returns a page of a key's events, newest first, with the effect of each. For that it folds the key's events anew.
     *
     * @param cursor of the page before, or null. It is {@code wrong_state} once another generation is live
     */
    History history(String key, @Nullable String cursor, int limit);

    /** Stops a part: it takes in no event appended after this returns. The backlog waits in the log. */
    ViewStatus pause(Part part);

    ViewStatus resume(Part part);

    /** Limits a part to so many events a second (while an index is first filled, documents) for the whole cluster. */
    ViewStatus throttle(Part part, double perSecond);

    ViewStatus unthrottle(Part part);

    /** Starts a generation that folds the whole log again. */
    ViewStatus rebuild();

    /** Rebuilds only if this is the live generation. */
    ViewStatus rebuild(int generation);

    /** Starts a generation that makes a new index from the stored documents. */
    ViewStatus reindex();

    /** Reindexes only if this is the live generation. */
    ViewStatus reindex(int generation);

    /** Lets the previous generation catch up, and then switches back to it. */
    ViewStatus rollback();

    /** Rolls back only if this is the previous generation. */
    ViewStatus rollback(int generation);

    /** Releases a build from any hold: it goes live now if it has caught up, and otherwise once it has. */
    ViewStatus switchOver();

    /** Releases the build only if it is this generation. */
    ViewStatus switchOver(int generation);

    /** Abandons the build under way. */
    ViewStatus cancel();

    /** Abandons the build only if it is this generation. */
    ViewStatus cancel(int generation);

    /** Replays the log and compares documents, grid and index with it, while the view serves. */
    Verification verify();

    /** Verifies, and fixes what differs. */
    Verification repair();

    /** Deletes every generation of the view. The log is untouched. */
    void drop();
}

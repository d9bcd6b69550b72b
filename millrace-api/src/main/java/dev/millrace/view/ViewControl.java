package dev.millrace.view;

import dev.millrace.log.Event;
import java.util.List;

/**
 * Operates a view. Changes are kept in the catalog, so they last across restarts and hold on every member. Each returns
 * the status at once, or throws {@code wrong_state} if it does not apply.
 */
public interface ViewControl {
    ViewStatus status();

    /** Returns the live generation's problems, up to a limit. */
    List<Problem> problems(int limit);

    /** Returns the problems of the build under way, up to a limit. */
    List<Problem> buildProblems(int limit);

    /** Returns the newest of the events that made a key's document, newest first. It may read much of the log. */
    List<Event> history(String key, int limit);

    /** Stops a part: it takes in no event appended after this returns. The backlog waits in the log. */
    ViewStatus pause(Part part);

    ViewStatus resume(Part part);

    /** Limits a part to so many events a second (while an index is first filled, documents) for the whole cluster. */
    ViewStatus throttle(Part part, double perSecond);

    ViewStatus unthrottle(Part part);

    /** Starts a generation that folds the whole log again. */
    ViewStatus rebuild();

    /** Starts a generation that makes a new index from the stored documents. */
    ViewStatus reindex();

    /** Lets the previous generation catch up, and then switches back to it. */
    ViewStatus rollback();

    /** Releases a build from any hold: it goes live now if it has caught up, and otherwise once it has. */
    ViewStatus switchOver();

    /** Abandons the build under way. */
    ViewStatus cancel();

    /** Replays the log and compares documents, grid and index with it, while the view serves. */
    Verification verify();

    /** Verifies, and fixes what differs. */
    Verification repair();

    /** Deletes every generation of the view. The log is untouched. */
    void drop();
}

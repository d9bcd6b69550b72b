package dev.millrace.consumer;

import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import dev.millrace.view.Problem;
import dev.millrace.view.Problems;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operates a consumer, from any process that shares its log and document store. Changes are kept in the catalog, so
 * they last across restarts and hold on every member. Each call throws {@code not_found} once the consumer has been
 * dropped. It is safe for any number of threads.
 */
public interface ConsumerControl {
    ConsumerStatus status();

    /** Returns the events that have failed and hold their streams back, up to a limit. */
    default List<Problem> problems(int limit) {
        return problems(null, limit).problems();
    }

    /**
     * Returns a page of those.
     *
     * @param cursor of the page before; null for the first
     */
    Problems problems(@Nullable String cursor, int limit);

    /**
     * Waits until it has handled every event that was appended before this call, and holds no stream.
     *
     * @throws MillraceException {@code not_caught_up} with the reason, once the time is up
     */
    void awaitCaughtUp(Duration patience);

    /** Stops it on every member: no event appended after this returns is handled until it is resumed. */
    void pause();

    void resume();

    /** Limits it to so many events a second for the whole cluster, retries aside. */
    void throttle(double perSecond);

    void unthrottle();

    /**
     * Makes it go on with the first event after a position, on every member. {@link Position#START} is before every
     * event, and {@link Position#END} stands for the head. Going back keeps the held events at or before the position;
     * otherwise they are given up. A pause stays, and calls of the handler that are under way finish.
     *
     * @throws MillraceException {@code unknown_position} if the position is not this log's
     */
    void reset(Position after);

    /**
     * Gives up the event that has failed and holds a stream back. The stream's later events are then handled.
     *
     * @param stream as {@link Problem#key} has it, which for a consumer that is keyed by tag is the tag
     * @throws MillraceException {@code wrong_state} if no failed event holds it
     */
    void skip(String stream);

    /**
     * Gives up the event of one of its problems.
     *
     * @throws MillraceException {@code wrong_state} if another event, or none, holds that stream by now
     */
    void skip(Problem problem);

    /**
     * Deletes its checkpoints, holds and settings. Members that still run it handle nothing more, until it is started
     * again anywhere. It then begins as a new consumer does.
     */
    void drop();
}

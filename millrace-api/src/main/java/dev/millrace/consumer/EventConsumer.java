package dev.millrace.consumer;

import dev.millrace.view.Problem;
import java.util.List;

/**
 * A consumer that is running on this member. Its checkpoints, pause and throttle are kept in the catalog, so they last
 * across restarts and hold on every member. It is safe for any number of threads.
 */
public interface EventConsumer extends AutoCloseable {
    ConsumerStatus status();

    /** Returns the events that have failed and hold their streams back, up to a limit. */
    List<Problem> problems(int limit);

    /** Stops it on every member: no event appended after this returns is handled until it is resumed. */
    void pause();

    void resume();

    /** Limits it to so many events a second for the whole cluster, retries aside. */
    void throttle(double perSecond);

    void unthrottle();

    /** Finishes the events that are being handled, and leaves this member's share to the others. */
    @Override
    void close();
}

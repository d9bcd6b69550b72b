package dev.millrace.erasure;

import dev.millrace.failure.MillraceException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Erases events. An erasure hides them at once, and is done when a purge has cleared every copy. It cannot be undone. It covers
 * the events whose appends returned before the call began. It is safe for any number of threads, and safe to repeat.
 *
 * <pre>{@code
 * Erasure receipt = millrace.erasures().eraseTag("customer:ada");
 * millrace.erasures().purge();
 * millrace.erasures().await(receipt.id(), Duration.ofHours(1));
 * }</pre>
 */
public interface Erasures {

    /** Erases a stream's events. Its versions go on counting. */
    Erasure eraseStream(String stream);

    /** Erases the events that have a tag, in any streams. */
    Erasure eraseTag(String tag);

    /**
     * Erases what a receipt lists, in a log that was restored from an older backup.
     *
     * @param recordedUpTo an event that was recorded later is another one under the same version, and is left; null for no limit
     * @param alsoExpired of up to 256 receipts. If one names a tag, the whole log is read
     */
    Erasure eraseAgain(
            Map<String, List<Long>> streams, @Nullable Instant recordedUpTo, List<Erasure.Expired> alsoExpired);

    /** Starts a purge for all requests so far, or if one is under way, another after it. It returns at once. */
    void purge();

    Optional<Erasure> find(String id);

    /**
     * Returns receipts, newest first: fewer than the limit only at the end, or if they list very many events.
     *
     * @param before the id of the last receipt of the page before; null for the first page
     */
    List<Erasure> list(@Nullable String before, int limit);

    /**
     * Waits until an erasure is done.
     *
     * @throws MillraceException {@code not_caught_up}, saying what it waits for, once the time is up
     */
    Erasure await(String id, Duration patience);

    /** Returns the sites that purges and retention wait for, in order of name. */
    List<SiteStatus> sites();

    /**
     * Stops waiting for a site that is gone. Whatever its stores still hold is then the operator's to delete. If it does come
     * back, it clears itself and counts again. For this instance's own site, it forgets the stores that the site used before.
     */
    void forgetSite(String name);
}

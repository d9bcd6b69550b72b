package dev.millrace.erasure;

import dev.millrace.log.Position;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a site holds back.
 *
 * @param store a random id of its document store. One name is listed several times if it has had several stores
 * @param reportedAt when its report last changed
 * @param waitingFor what keeps it from finishing the purge under way
 * @param holdsBack for each rule of retention, the view or consumer that is furthest behind
 */
public record SiteStatus(String name, String store, Instant reportedAt, List<String> waitingFor, List<Need> holdsBack) {

    /**
     * Retention deletes nothing after a position in the streams with a prefix.
     *
     * @param by the view or consumer that needs those events; null if the site has only reported no further
     */
    public record Need(
            String streams, Position after, @Nullable String by) {}
}

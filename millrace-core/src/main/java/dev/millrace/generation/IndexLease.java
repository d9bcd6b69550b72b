package dev.millrace.generation;

import dev.millrace.document.Catalog;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Says which process keeps the indexes, where each has a search store of its own but all share the catalog, as the old
 * and the new one do in a deploy. Otherwise each would take the other's index for one that has vanished, without end,
 * and two that made an index of one name would share its checkpoints.
 */
final class IndexLease {
    private static final String RECORD = "search-holder";
    private static final Json NOBODY = Json.of("");
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private final Stores stores;
    private final Catalog catalog;
    private final Definitions definitions;
    private final InstantSource clock;
    private final Json self = Json.of(UUID.randomUUID().toString());
    private boolean hasLooked;
    private long seenStamp;
    private Instant seenAt;
    private volatile long heldStamp = Catalog.ABSENT;

    IndexLease(Stores stores, Definitions definitions, InstantSource clock) {
        this.stores = stores;
        this.catalog = stores.documents().catalog();
        this.definitions = definitions;
        this.clock = clock;
        this.seenAt = clock.instant();
    }

    /**
     * Takes or renews the lease if one is needed. For one thread.
     *
     * @return false if this process could fill none of these generations' indexes
     * @throws MillraceException {@code unavailable} while another holds the lease
     */
    boolean renew(List<Generation> searchable) {
        if (!stores.searchIsPrivate() || searchable.isEmpty()) {
            return true;
        }
        if (searchable.stream()
                .allMatch(each -> definitions.find(each.outline()).isEmpty())) {
            return false;
        }
        Optional<Catalog.Stamped> record = catalog.get(RECORD);
        long stamp = record.map(Catalog.Stamped::stamp).orElse(Catalog.ABSENT);
        Json holder = record.map(Catalog.Stamped::value).orElse(NOBODY);
        if (stamp != seenStamp) {
            seenStamp = stamp;
            seenAt = clock.instant();
        }
        boolean isFree = holder.equals(self)
                || holder.equals(NOBODY)
                || clock.instant().isAfter(seenAt.plus(SILENCE))
                || (!hasLooked && isRestartedHolder(searchable));
        hasLooked = true;
        if (!isFree || !catalog.compareAndSet(RECORD, stamp, self)) {
            throw new MillraceException(
                    Code.UNAVAILABLE,
                    "search: another process keeps this site's embedded index, and this one takes over once that has"
                            + " stopped; to search from both, set `search` to a server, or give each its own `site`");
        }
        heldStamp = stamp + 1;
        return true;
    }

    /** Lets the next process take over at once. */
    void release() {
        if (heldStamp != Catalog.ABSENT) {
            catalog.compareAndSet(RECORD, heldStamp, NOBODY);
        }
    }

    private boolean isRestartedHolder(List<Generation> searchable) {
        Map<String, String> here = stores.search().get().identities();
        return searchable.stream()
                .anyMatch(each ->
                        each.indexIdentity() != null && each.indexIdentity().equals(here.get(each.index())));
    }
}

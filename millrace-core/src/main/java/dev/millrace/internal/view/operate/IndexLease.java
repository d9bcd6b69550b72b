package dev.millrace.internal.view.operate;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.storage.ViewStores;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Says which process keeps the indexes, where each has a search store of its own but all share the catalog, as the old
 * and the new one do in a deploy. Otherwise each would take the other's index for one that has vanished, without end,
 * and two that made an index of one name would share its checkpoints.
 */
public final class IndexLease {
    private static final String RECORD = "search-holder";

    private final ViewStores stores;
    private final Lease lease;
    private final LocalDefinitions definitions;
    private final String self = UUID.randomUUID().toString();
    private boolean hasLooked;

    public IndexLease(ViewStores stores, LocalDefinitions definitions, InstantSource clock) {
        this.stores = stores;
        this.lease = new Lease(stores.documents().catalog(), RECORD, clock);
        this.definitions = definitions;
    }

    /**
     * Takes or renews the lease if one is needed. For one thread.
     *
     * @return false if this process could fill none of these generations' indexes
     * @throws MillraceException {@code unavailable} while another holds the lease
     */
    boolean renew(List<Generation> searchable) {
        if (stores.searchSetting() != ViewStores.SearchSetting.PRIVATE || searchable.isEmpty()) {
            return true;
        }
        if (searchable.stream()
                .allMatch(each -> definitions.find(each.outline()).isEmpty())) {
            return false;
        }
        String holder = lease.renew(self, other -> !hasLooked && isRestartedHolder(searchable));
        hasLooked = true;
        if (!holder.equals(self)) {
            throw new MillraceException(
                    Code.UNAVAILABLE,
                    Service.SEARCH,
                    "search: another process keeps this site's embedded index, and this one takes over once that has"
                            + " stopped; to search from both, set `search` to a server, or give each its own `site`",
                    null);
        }

        return true;
    }

    /** Lets the next process take over at once. */
    public void release() {
        lease.release();
    }

    private boolean isRestartedHolder(List<Generation> searchable) {
        Map<String, String> here = stores.search().get().identities();
        return searchable.stream()
                .anyMatch(each ->
                        each.indexIdentity() != null && each.indexIdentity().equals(here.get(each.index())));
    }
}

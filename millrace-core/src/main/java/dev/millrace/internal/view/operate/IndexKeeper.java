package dev.millrace.internal.view.operate;

import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.task.Independently;
import dev.millrace.internal.task.Sweep;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.spi.search.SearchStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the search store in line with the catalog: creates indexes, replaces those that vanish or have an older layout, points the aliases, and
 * deletes the rest. It has a thread to itself, so that a search server that is down holds nothing else up.
 */
public final class IndexKeeper implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(IndexKeeper.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration WHILE_FILLING = Duration.ofMillis(200);

    private final ViewStorage storage;
    private final Lazy<SearchStore> search;
    private final ViewCatalog catalog;
    private final IndexLease lease;
    private final Map<String, String> aliased = new HashMap<>();
    private final Map<String, ViewEntry> aliasedFor = new HashMap<>();
    private int turns;
    private boolean isFilling;

    public IndexKeeper(ViewStorage storage, Lazy<SearchStore> search, ViewCatalog catalog, IndexLease lease) {
        this.storage = storage;
        this.search = search;
        this.catalog = catalog;
        this.lease = lease;
    }

    @Override
    public Duration step() {
        // An index that the catalog knew of before the listing must be in it, and one that the catalog does not know of
        // after the listing will never be needed.
        List<ViewEntry> before = catalog.cached();
        List<Generation> searchable = before.stream()
                .flatMap(entry -> entry.active().stream())
                .filter(this::hasIndex)
                .toList();
        if ((searchable.isEmpty() && search.ifOpen().isEmpty()) || !lease.renew(searchable)) {
            return INTERVAL;
        }
        SearchStore store = search.get();
        Map<String, String> existing = store.identities();
        isFilling = false;
        // Aliases that have been pointed are looked at in turn, so that idle views cost no more than one does.
        String inTurn = before.isEmpty()
                ? ""
                : before.get(Math.floorMod(turns++, before.size())).name();
        try {
            Independently.forEach(before, entry -> {
                entry.active().stream()
                        .filter(this::hasIndex)
                        .forEach(each -> provide(store, entry.name(), each, existing));
                renewLayout(entry);
                if (!entry.equals(aliasedFor.get(entry.name())) || entry.name().equals(inTurn)) {
                    aliasedFor.remove(entry.name());
                    if (pointAlias(store, entry.name())) {
                        aliasedFor.put(entry.name(), entry);
                    }
                }
            });
        } finally {
            sweep(store, existing.keySet());
        }
        return isFilling ? WHILE_FILLING : INTERVAL;
    }

    private boolean hasIndex(Generation generation) {
        return storage.of(generation).hasIndex();
    }

    private void sweep(SearchStore store, Set<String> listed) {
        Sweep.run(
                listed,
                () -> {
                    Set<String> kept = catalog.read().stream()
                            .flatMap(entry -> entry.kept().stream())
                            .map(Generation::index)
                            .collect(Collectors.toSet());
                    return name -> kept.contains(name) || isAliasLagging(name);
                },
                store::drop);
    }

    private void provide(SearchStore store, String view, Generation generation, Map<String, String> existing) {
        if (generation.indexIdentity() == null) {
            String identity = store.create(generation.index(), generation.indexDefinition());
            catalog.update(view, entry -> entry.withIndexCreated(generation, identity));
        } else if (!generation.indexIdentity().equals(existing.get(generation.index()))
                && catalog.read(view).active().contains(generation)) {
            LOG.warn("The search index {} has vanished; a new generation rebuilds it", generation.index());
            catalog.update(view, entry -> entry.withIndexLost(generation));
        }
    }

    private void renewLayout(ViewEntry entry) {
        if (!entry.renewingLayout().equals(entry) && hasIndex(entry.requireLive())) {
            LOG.info("A search index of view {} has an older layout; a new one is filled", entry.name());
            catalog.update(entry.name(), ViewEntry::renewingLayout);
        }
    }

    /** Returns whether the alias is now as the record says. */
    private boolean pointAlias(SearchStore store, String view) {
        ViewEntry entry = catalog.read(view);
        Generation live = entry.live();
        if (live == null || !live.searchable()) {
            if (entry.kept().stream().anyMatch(Generation::searchable)) {
                // The previous index no longer follows the log, so outside clients must not go on reading it.
                store.removeAlias(view);
            }
            aliased.remove(view);
            return true;
        }
        if (!live.index().equals(aliased.get(view))) {
            // Outside clients must never meet an index that is only partly filled.
            if (storage.of(live).indexCheckpoints().read().overall().isEmpty()) {
                isFilling = true;
                return false;
            }
            storage.of(live).index().index().refresh();
        }
        store.alias(view, live.index());
        aliased.put(view, live.index());
        return true;
    }

    /** After two switches in quick succession, the alias may still point at an index that the catalog has dropped. */
    private boolean isAliasLagging(String index) {
        return catalog.cached().stream()
                .filter(entry -> index.startsWith(entry.name() + "."))
                .map(ViewEntry::live)
                .anyMatch(live -> live != null && live.searchable() && !aliased.containsValue(live.index()));
    }
}

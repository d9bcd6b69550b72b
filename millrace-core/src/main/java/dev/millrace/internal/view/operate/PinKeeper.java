package dev.millrace.internal.view.operate;

import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.task.Independently;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.Pins;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.internal.view.storage.ViewStores;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps a generation for each version that a running member reads, while it cannot use the live one.
 *
 * <p>Such a member says so every few seconds in a record of the catalog, which also reaches the processes that are not in
 * its cluster, as the old and the new one may be in a deploy. Any member unpins a generation that it has seen nobody ask for.
 */
public final class PinKeeper implements Task {
    private static final Duration INTERVAL = Duration.ofSeconds(3);
    private static final Duration SILENCE = Duration.ofSeconds(15);

    private final LogReader log;
    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final Records<Requests> records;
    private final InstantSource clock;
    private final Map<String, Heard> heard = new HashMap<>();
    private Instant lookedAt = Instant.MIN;

    /** How often each pinned generation has been asked for, by its number. */
    private record Requests(Map<Integer, Long> counts) {}

    private record Heard(long count, Instant at) {}

    public PinKeeper(ViewStores stores, ViewCatalog catalog, LocalDefinitions definitions, InstantSource clock) {
        this.log = stores.log();
        this.catalog = catalog;
        this.definitions = definitions;
        this.records = new Records<>(stores.documents().catalog(), RecordFormat.of(Requests.class));
        this.clock = clock;
    }

    @Override
    public Duration step() {
        Instant now = clock.instant();
        // Nobody could be heard while the store was down, or this member stood still.
        if (now.isAfter(lookedAt.plus(INTERVAL.multipliedBy(2)))) {
            heard.clear();
        }
        Set<String> pinned = new HashSet<>();
        Independently.forEach(catalog.cached(), entry -> {
            ViewEntry current = pinForThisMember(entry);
            current.pinned().forEach(each -> pinned.add(each.index()));
            if (!current.pinned().isEmpty()) {
                unpinUnwanted(current, exchangeRequests(current), now);
            }
        });
        heard.keySet().retainAll(pinned);
        lookedAt = now;
        return INTERVAL;
    }

    private ViewEntry pinForThisMember(ViewEntry entry) {
        ViewOutline wanted = wantedOf(entry).orElse(null);
        if (wanted == null || !Pins.isLacking(entry, wanted)) {
            return entry;
        }
        Position head = log.head();
        return catalog.update(entry.name(), now -> Pins.pin(now, wanted, head));
    }

    private Optional<ViewOutline> wantedOf(ViewEntry entry) {
        Generation live = entry.live();
        return definitions
                .newest(entry.name())
                .map(BoundView::outline)
                .filter(own -> live != null && definitions.needsOwnGeneration(own, live));
    }

    /** Asks for the generation that this member reads, if it is pinned, and returns what all have asked for. */
    private Requests exchangeRequests(ViewEntry entry) {
        var record = new CatalogRecord<>(records, "readers/" + entry.name(), new Requests(Map.of()));
        int wanted = wantedOf(entry).map(ViewOutline::version).orElse(0);
        if (entry.pinned().stream().noneMatch(each -> each.outline().version() == wanted)) {
            return record.read();
        }
        return record.update(seen -> {
            Map<Integer, Long> counts = new TreeMap<>();
            for (Generation each : entry.pinned()) {
                long count = seen.counts.getOrDefault(each.number(), 0L);
                counts.put(each.number(), each.outline().version() == wanted ? count + 1 : count);
            }
            return new Requests(counts);
        });
    }

    private void unpinUnwanted(ViewEntry entry, Requests requests, Instant now) {
        for (Generation each : entry.pinned()) {
            var news = new Heard(requests.counts.getOrDefault(each.number(), 0L), now);
            Heard last = heard.merge(each.index(), news, (old, same) -> old.count == news.count ? old : news);
            if (now.isAfter(last.at.plus(SILENCE))) {
                catalog.update(entry.name(), current -> Pins.unpin(current, each));
            }
        }
    }
}

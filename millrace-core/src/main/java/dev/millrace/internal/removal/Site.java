package dev.millrace.internal.removal;

import static java.util.Objects.requireNonNull;

import dev.millrace.backend.Deployment;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One member's work for its site: it clears what purges ask for, and reports that and what the site still needs of the log. It
 * goes on checking after a purge is done, so a site that was forgotten, or whose stores were restored, clears itself too.
 */
public final class Site implements Task {
    private static final Duration WHILE_PURGING = Duration.ofMillis(300);
    private static final Duration WITH_RETENTION = Duration.ofSeconds(1);
    private static final Duration OTHERWISE = Duration.ofSeconds(5);

    private final RedactedLog log;
    private final CatalogRecord<Agenda> agenda;
    private final DocumentStore documents;
    private final Supplier<List<DataHolder>> holders;
    private final Supplier<Optional<String>> searchStore;
    private final Deployment deployment;
    private final Lazy<String> store;

    /** Whether something stale has been found since the site was last known to be clear. */
    private boolean hasLeftovers;

    private record StoreId(String id) {}

    /** Takes in {@code searchStore} the place of the one that this member has open, if any. */
    public Site(
            EventLog log,
            DocumentStore documents,
            Supplier<Optional<String>> searchStore,
            Supplier<List<DataHolder>> holders,
            Deployment deployment) {
        this.log = log.reader();
        this.agenda = Agenda.in(log.store());
        this.documents = documents;
        this.holders = holders;
        this.searchStore = searchStore;
        this.deployment = deployment;
        // Two processes may have one site's name and a store each, and one must not answer for the other.
        this.store = new Lazy<>(() -> new Records<>(documents.catalog(), RecordFormat.of(StoreId.class))
                .findOrAdd("store-id", new StoreId(UUID.randomUUID().toString()))
                .id);
    }

    String store() {
        return store.get();
    }

    Optional<String> searchStore() {
        return searchStore.get();
    }

    /** Deletes what another site has left in an embedded store that it shared with this one. */
    void dropOther(String site) {
        if (!site.equals(deployment.site())) {
            documents.dropSite(site);
        }
    }

    @Override
    public Duration step() {
        Optional<String> place = searchStore();
        agenda.read();
        Agenda seen = report(old -> old.using(place));
        Position goal = seen.goal(log);
        boolean isClear = goal.equals(Position.START)
                || clear(goal, place, requireNonNull(seen.sites().get(store())).clearedWith(place));
        if (!seen.rules().isEmpty()) {
            reportNeeds(seen.rules().values());
        }
        return !isClear
                ? WHILE_PURGING
                : seen.rules().isEmpty() && log.notices().pendingSince() == null ? OTHERWISE : WITH_RETENTION;
    }

    private boolean clear(Position goal, Optional<String> place, Position cleared) {
        List<String> waitingFor;
        try {
            waitingFor = holders.get().stream()
                    .flatMap(holder -> holder.replaceStale(goal).stream())
                    .toList();
            hasLeftovers |= !waitingFor.isEmpty();
            if (waitingFor.isEmpty() && (hasLeftovers || goal.isAfter(cleared))) {
                waitingFor = deleteLeftovers();
            }
        } catch (MillraceException e) {
            report(old -> old.answering(goal, place, List.of(e.getMessage())));
            throw e;
        }
        hasLeftovers = !waitingFor.isEmpty();
        List<String> reasons = waitingFor;
        report(old -> old.answering(goal, place, reasons));
        return waitingFor.isEmpty();
    }

    private List<String> deleteLeftovers() {
        List<String> waitingFor = holders.get().stream()
                .flatMap(holder -> holder.deleteLeftovers().stream())
                .toList();
        if (waitingFor.isEmpty()) {
            documents.compact();
        }
        return waitingFor;
    }

    private void reportNeeds(Collection<Agenda.Rule> rules) {
        Position asOf = log.head();
        Map<String, Map<String, Optional<Position>>> found = new TreeMap<>();
        for (Agenda.Rule each : rules) {
            Map<String, Optional<Position>> followers = new TreeMap<>();
            holders.get().forEach(holder -> followers.putAll(holder.needs(each.rule())));
            found.put(each.rule().key(), followers);
        }
        report(old -> {
            Map<String, SiteReport.Needs> needs = new TreeMap<>();
            found.forEach((rule, followers) -> {
                Map<String, Position> before = old.needs()
                        .getOrDefault(rule, new SiteReport.Needs(asOf, Map.of()))
                        .followers();
                Map<String, Position> now = new TreeMap<>();
                followers.forEach((name, reached) ->
                        now.put(name, reached.orElseGet(() -> before.getOrDefault(name, Position.START))));
                needs.put(rule, new SiteReport.Needs(asOf, now));
            });
            return old.needing(needs);
        });
    }

    private Agenda report(UnaryOperator<SiteReport> change) {
        Instant now = deployment.clock().instant();
        return agenda.updateCached(stored -> {
            SiteReport old = stored.sites().get(store());
            SiteReport changed = change.apply(old != null ? old : SiteReport.first(deployment.site(), now));
            return changed.equals(old) ? stored : stored.with(store(), changed.at(now));
        });
    }
}

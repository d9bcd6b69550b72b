package dev.millrace.internal.removal;

import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What the sites and the members that remove events tell each other. It is one record in the log's store rather than events, so
 * that a site's reports do not move the head of a log that nobody writes to.
 *
 * @param wanted how many requests are to be purged without waiting for the interval
 * @param purge the last one that was begun
 * @param rules of retention, by their keys
 * @param sites by the ids of their document stores
 */
record Agenda(long wanted, Purge purge, Map<String, Rule> rules, Map<String, SiteReport> sites) {

    private static final Agenda EMPTY = new Agenda(0, new Purge(0, Position.START), Map.of(), Map.of());

    /** @param through the position of the last of its requests */
    record Purge(long requests, Position through) {}

    /** @param scanned how far it has been applied */
    record Rule(RetentionRule rule, Position scanned) {}

    static CatalogRecord<Agenda> in(LogStore store) {
        return new CatalogRecord<>(new Records<>(store.records(), RecordFormat.of(Agenda.class)), "agenda", EMPTY);
    }

    /** A member that was frozen across a failover may have begun a purge of requests that the log has lost. */
    boolean isPurging(RedactedLog log) {
        return purge.requests > log.notices().floors().purged() && log.has(purge.through);
    }

    /** Returns the position up to which sites must have cleared what is erased. */
    Position goal(RedactedLog log) {
        return isPurging(log) ? purge.through : log.notices().floors().purgedThrough();
    }

    /** Returns the sources of which retention has yet to delete the events that were outdated at a request. */
    List<String> outdatedIn(Event request) {
        return ErasureRequest.of(request).includers().stream()
                .filter(prefix -> {
                    Rule rule = rules.get(RetentionRule.lastOnly(prefix).key());
                    return rule == null || request.position().isAfter(rule.scanned);
                })
                .toList();
    }

    Agenda wanting(long requests) {
        return new Agenda(Math.max(wanted, requests), purge, rules, sites);
    }

    Agenda with(Purge begun) {
        return new Agenda(wanted, begun, rules, sites);
    }

    Agenda with(Rule changed) {
        return new Agenda(wanted, purge, plus(rules, changed.rule.key(), changed), sites);
    }

    Agenda with(String store, SiteReport report) {
        return new Agenda(wanted, purge, rules, plus(sites, store, report));
    }

    Agenda without(Set<String> stores) {
        var fewer = new TreeMap<>(sites);
        fewer.keySet().removeAll(stores);
        return new Agenda(wanted, purge, rules, fewer);
    }

    private static <V> Map<String, V> plus(Map<String, V> known, String key, V value) {
        var more = new TreeMap<>(known);
        more.put(key, value);
        return more;
    }
}

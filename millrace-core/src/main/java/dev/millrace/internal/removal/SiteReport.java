package dev.millrace.internal.removal;

import dev.millrace.log.Position;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a site has last said of itself.
 *
 * @param answered the goal of the last purge that it has heard of
 * @param cleared its document store and grid hold nothing that requests up to here have erased
 * @param searchStores the same for each place where it has kept indexes. Only a member that uses a place can answer for it
 * @param needs by the keys of the rules
 */
record SiteReport(
        String name,
        Instant reportedAt,
        Position answered,
        Position cleared,
        Map<String, Position> searchStores,
        List<String> waitingFor,
        Map<String, Needs> needs) {

    /** @param asOf the head before the followers were listed. One that begins later starts from what is left then */
    record Needs(Position asOf, Map<String, Position> followers) {
        Position lowest() {
            return followers.values().stream().reduce(asOf, Position::min);
        }
    }

    static SiteReport first(String name, Instant now) {
        return new SiteReport(name, now, Position.START, Position.START, Map.of(), List.of(), Map.of());
    }

    Position need(String rule) {
        Needs known = needs.get(rule);
        return known == null ? Position.START : known.lowest();
    }

    /** Returns how far a member that uses a search store, or none, has nothing left to clear. */
    Position clearedWith(Optional<String> place) {
        return place.map(own -> searchStores.getOrDefault(own, Position.START))
                .orElse(cleared)
                .min(cleared);
    }

    /** Returns what keeps the site from having cleared up to a goal. */
    List<String> blocking(Position goal) {
        if (goal.isAfter(cleared)) {
            return goal.isAfter(answered) || waitingFor.isEmpty()
                    ? List.of("site " + name
                            + ", which has not answered yet; if it is gone for good, delete its stores and forget it")
                    : waitingFor.stream()
                            .map(reason -> "site " + name + ": " + reason)
                            .toList();
        }
        return searchStores.entrySet().stream()
                .filter(store -> goal.isAfter(store.getValue()))
                .map(store -> "site " + name + ": its indexes in the search store " + store.getKey()
                        + ", for which no member has answered; start one with that"
                        + " `search`, or delete those indexes and forget the site from one of its own members")
                .toList();
    }

    SiteReport at(Instant time) {
        return new SiteReport(name, time, answered, cleared, searchStores, waitingFor, needs);
    }

    SiteReport using(Optional<String> place) {
        return withSearchStores(raised(place, Position.START));
    }

    /** Forgets the search stores but one. */
    SiteReport usingOnly(Optional<String> place) {
        var kept = new TreeMap<>(searchStores);
        kept.keySet().retainAll(place.stream().toList());
        return withSearchStores(kept);
    }

    /** Notes what a member waits for on the way to a goal; if nothing, it is there. */
    SiteReport answering(Position goal, Optional<String> place, List<String> reasons) {
        if (answered.isAfter(goal)) {
            return this;
        }
        return reasons.isEmpty()
                ? new SiteReport(name, reportedAt, goal, goal, raised(place, goal), reasons, needs)
                : new SiteReport(name, reportedAt, goal, cleared, searchStores, reasons, needs);
    }

    SiteReport needing(Map<String, Needs> changed) {
        return new SiteReport(name, reportedAt, answered, cleared, searchStores, waitingFor, changed);
    }

    private SiteReport withSearchStores(Map<String, Position> changed) {
        return new SiteReport(name, reportedAt, answered, cleared, changed, waitingFor, needs);
    }

    private Map<String, Position> raised(Optional<String> place, Position to) {
        var stores = new TreeMap<>(searchStores);
        place.ifPresent(own -> stores.merge(own, to, Position::max));
        return stores;
    }
}

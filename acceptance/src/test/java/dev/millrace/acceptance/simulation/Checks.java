package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.simulation.Ledger.Account;
import dev.millrace.acceptance.simulation.Ledger.State;
import dev.millrace.index.Hits;
import dev.millrace.log.Position;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds what members answer, and what the stores contain, against the plain replay. */
record Checks(World world, Ledger ledger) {
    void assertKeyIsRight(SimulatedMember member, String key, Position after) {
        try {
            Optional<Versioned<Account>> found = member.reader(after).getVersioned(key);
            if (found.isPresent()) {
                var state =
                        new State(found.get().position(), found.get().document().sum(), false);
                assertThat(ledger.allowedAfter(key, after))
                        .as("%s after %s", key, after)
                        .contains(state);
                assertThat(found.get().revision().value())
                        .as("the revision of " + key)
                        .isEqualTo(ledger.history(key).indexOf(state));
            } else {
                assertThat(ledger.allowedAfter(key, after))
                        .as("%s is absent after %s", key, after)
                        .anyMatch(state -> state.sum() == null && !state.parked());
            }
        } catch (DocumentParkedException e) {
            assertThat(ledger.latest(key).parked()).as("%s is parked", key).isTrue();
        }
    }

    void assertQueryIsComplete(SimulatedMember member, Position after) {
        assertComplete(
                member.reader(after).query(Query.all()).documents().stream()
                        .collect(Collectors.toMap(
                                Keyed::key, each -> each.document().sum())),
                after);
    }

    /** Outside the grid, this takes a scan where {@link #assertQueryIsComplete} takes the index. */
    void assertSqlIsComplete(SimulatedMember member, Position after) {
        assertComplete(
                member.sql("SELECT __key, max(sum) FROM accounts GROUP BY __key", after).rows().stream()
                        .collect(Collectors.toMap(
                                row -> (String) row.get(0), row -> ((BigDecimal) row.get(1)).longValue())),
                after);
    }

    void assertSearchIsComplete(SimulatedMember member, Position after) {
        assertComplete(
                member.reader(after).search("").hits().stream()
                        .collect(Collectors.toMap(
                                Hits.Hit::key, each -> each.document().sum())),
                after);
    }

    /** Asserts that every copy equals the replay, and that the stores hold nothing but what the catalog names. */
    void assertSettled() {
        Position head = world.log.head();
        for (SimulatedMember member : world.members) {
            ledger.keys().forEach(key -> assertKeyIsRight(member, key, head));
            assertQueryIsComplete(member, head);
            assertSearchIsComplete(member, head);
        }
        ViewControl control = world.members.get(world.members.size() - 1).control();
        assertThat(control.verify().differences()).isEmpty();
        ViewStatus status = control.status();
        assertThat(status.building()).isNull();
        assertThat(status.problems())
                .isEqualTo(ledger.keys().stream()
                        .filter(key -> ledger.latest(key).parked())
                        .count());
        assertThat(status.documents())
                .isEqualTo(ledger.keys().stream()
                        .filter(key -> ledger.latest(key).sum() != null)
                        .count());
        assertThat(control.problems(100)).hasSize((int) status.problems());
        Set<String> kept = new HashSet<>(Set.of(Ledger.VIEW + "." + status.generation()));
        if (status.previous() != null) {
            kept.add(Ledger.VIEW + "." + status.previous().generation());
        }
        assertThat(kept).containsAll(world.search.identities().keySet());
        assertThat(world.documents.tables())
                .filteredOn(table -> table.startsWith("view."))
                .hasSizeLessThanOrEqualTo(kept.size());
        assertThat(world.documents.catalog().list("checkpoint/view.")).hasSizeLessThanOrEqualTo(kept.size());
        assertThat(world.documents.catalog().list("checkpoint/index.")).hasSizeLessThanOrEqualTo(kept.size());
        assertThat(world.grid.usage().get(0).maps()).hasSizeLessThanOrEqualTo(1);
    }

    private void assertComplete(Map<String, Long> sums, Position after) {
        assertThat(ledger.keys()).containsAll(sums.keySet());
        for (String key : ledger.keys()) {
            assertThat(ledger.allowedAfter(key, after))
                    .as("%s after %s", key, after)
                    .extracting(State::sum)
                    .contains(sums.get(key));
        }
    }
}

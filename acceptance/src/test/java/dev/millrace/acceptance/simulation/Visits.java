package dev.millrace.acceptance.simulation;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.Retention;
import dev.millrace.internal.removal.ErasureRequests;
import dev.millrace.internal.removal.LogErasures;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views of the simulation of erasure and retention, whose documents list the very events that they were folded from. */
final class Visits {
    record Visited(int serial) {}

    record Seen(List<Integer> serials) {}

    static final View<Seen> PEOPLE =
            listing("people").streams("person-").field(Field.number("serials")).searchable();
    static final View<Seen> EVERYONE = listing("everyone").streams("person-").key(event -> "all");
    static final View<Seen> METRICS = listing("metrics").streams("metric-").partialHistory();
    static final View<Visited> PRICES = View.of("prices", Visited.class)
            .streams("price-")
            .latest()
            .field(Field.number("serial"))
            .searchable();
    static final List<RetentionRule> RETENTION = Stream.of(
                    Retention.maxCount("price-", 1), Retention.maxAge("metric-", Duration.ofSeconds(2)))
            .flatMap(each -> RetentionRule.of(each).stream())
            .toList();

    private Visits() {}

    static SimulatedMember start(World site) {
        SimulatedMember member = site.start(PEOPLE, EVERYONE, METRICS, PRICES);
        member.startRemoving();
        return member;
    }

    /** Returns calls for erasures that no fault disturbs. */
    static Erasures erasuresOf(World world) {
        return new LogErasures(
                world.log,
                new ErasureRequests(world.log, stream -> {}),
                Duration.ofHours(1),
                Optional::empty,
                () -> {});
    }

    static List<Integer> serials(SimulatedMember member, View<Seen> view, String key, Position after) {
        return member.reader(view, after).get(key).map(Seen::serials).orElse(List.of());
    }

    /** Returns the serials in all of a site's tables of the people's events, whether or not the catalog names them. */
    static Set<Integer> stored(World site) {
        return site.documents.tables().stream()
                .filter(table -> table.startsWith("view.people") || table.startsWith("view.everyone"))
                .flatMap(table -> site.documents.table(table).scan(PartitionSet.ALL, null, 4_096, 1 << 20).stream())
                .filter(document -> document.state() == Document.State.PRESENT)
                .flatMap(document -> document.body().as(Seen.class).serials().stream())
                .collect(Collectors.toSet());
    }

    private static View<Seen> listing(String name) {
        return View.of(name, Seen.class)
                .on(
                        Visited.class,
                        (old, visit) -> new Seen(Stream.concat(
                                        old == null ? Stream.empty() : old.serials.stream(), Stream.of(visit.serial))
                                .toList()));
    }
}

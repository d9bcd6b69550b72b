package dev.millrace.internal.removal;

import static java.util.Objects.requireNonNull;

import dev.millrace.backend.Deployment;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Position;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries purges and retention out on the log. Every process that has the log runs one, and they take turns. */
public final class Remover implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(Remover.class);
    private static final Duration REST = Duration.ofSeconds(1);

    /** Each round appends two events, which every process reads. */
    private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(2);

    private final EventLog log;
    private final CatalogRecord<Agenda> agenda;
    private final LogPurge purge;
    private final Bursts bursts;
    private final Supplier<List<RetentionRule>> rules;
    private final InstantSource eventClock;
    private final InstantSource clock;
    private final Counter expired;
    private final Set<String> warnedOf = new HashSet<>();
    private Position openTurn = Position.START;
    private Instant openSince = Instant.MIN;
    private Instant roundAt = Instant.MIN;

    /** Takes in {@code onPurge} what is told that a purge has begun. */
    public Remover(
            EventLog log,
            Supplier<List<RetentionRule>> rules,
            Duration purgeEvery,
            Runnable onPurge,
            InstantSource clock,
            Deployment deployment) {
        this.log = log;
        this.agenda = Agenda.in(log.store());
        this.rules = rules;
        this.bursts = new Bursts(log.reader());
        this.eventClock = deployment.clock();
        this.clock = clock;
        this.purge = new LogPurge(log, agenda, purgeEvery, eventClock, onPurge);
        this.expired = Counter.builder("millrace.events.expired")
                .description("Events that this process deleted or blanked under retention")
                .register(deployment.meters());
    }

    @Override
    public Duration step() {
        Notices known = log.reader().notices();
        if (known.floors().isOpen()) {
            closeIfAbandoned(known);
            return Duration.ofMillis(100);
        }
        Instant pendingSince = known.pendingSince();
        Duration rest = pendingSince == null ? REST : purge.step(known, pendingSince);
        Instant now = clock.instant();
        if (!rules.get().isEmpty()
                && (now.isBefore(roundAt) || !now.minus(BETWEEN_ROUNDS).isBefore(roundAt))
                && !bursts.isOneUnderWay(now)) {
            boolean hasMore = false;
            for (RetentionRule rule : rules.get()) {
                hasMore |= apply(rule);
            }
            if (!hasMore) {
                bursts.noteCaughtUp();
            }
            roundAt = hasMore ? Instant.MIN : now;
            return hasMore ? Duration.ZERO : rest;
        }
        return rest;
    }

    /** Only one process can have an embedded log, so a turn that is open there between two steps has been abandoned. */
    private void closeIfAbandoned(Notices known) {
        if (!known.floorsPosition().equals(openTurn)) {
            openTurn = known.floorsPosition();
            openSince = clock.instant();
        }
        if (!log.reader().mayGoBack() || clock.instant().isAfter(openSince.plus(Lease.SILENCE))) {
            new RemovalTurn(log).close(known, known.floors());
        }
    }

    /** Returns whether there is more to do at once. */
    private boolean apply(RetentionRule rule) {
        Position head = log.head();
        Notices known = log.reader().notices();
        String key = rule.key();
        Agenda seen = agenda.update(
                now -> now.rules().containsKey(key) ? now : now.with(new Agenda.Rule(rule, Position.START)));
        Position scanned = requireNonNull(seen.rules().get(key)).scanned();
        Position limit =
                seen.sites().values().stream().map(site -> site.need(key)).reduce(head, Position::min);
        warnIfRefused(seen, rule);
        // A build that has yet to pass an earlier floor would have to begin again.
        boolean isBelowFloor = known.floors().floors().stream()
                .anyMatch(floor -> floor.streams().equals(rule.streams())
                        && floor.deleted().isAfter(limit));
        if (known.floors().isOpen() || isBelowFloor || !limit.isAfter(scanned)) {
            return false;
        }
        var round = new RetentionRound(log, new Agenda.Rule(rule, scanned), eventClock.instant());
        Optional<Position> reached = round.run(known, limit);
        reached.ifPresent(position -> {
            expired.increment(round.removed());
            agenda.updateCached(now -> position.isAfter(now.rules()
                            .getOrDefault(key, new Agenda.Rule(rule, Position.START))
                            .scanned())
                    ? now.with(new Agenda.Rule(rule, position))
                    : now);
        });
        return reached.isPresent() && round.hasMore();
    }

    private void warnIfRefused(Agenda seen, RetentionRule rule) {
        for (SiteReport site : seen.sites().values()) {
            site
                    .needs()
                    .getOrDefault(rule.key(), new SiteReport.Needs(Position.START, Map.of()))
                    .followers()
                    .keySet()
                    .stream()
                    .filter(follower -> follower.endsWith(DataHolder.NEEDS_ALL) && warnedOf.add(site.name() + follower))
                    .forEach(follower -> LOG.warn(
                            "Retention deletes nothing from {} while site {} has {}; give the view `history: partial`, or other streams",
                            rule.floor().describe(),
                            site.name(),
                            follower));
        }
    }
}

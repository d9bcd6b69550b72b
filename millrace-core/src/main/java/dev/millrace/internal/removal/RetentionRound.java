package dev.millrace.internal.removal;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.event.TagDigests;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Removal;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Applies one rule to the next stretch of the log. An event is too old only by what lies in that stretch or before it, which every
 * follower has passed. So each of them, and any read, finds every stream's last event at its own position.
 */
final class RetentionRound {
    private static final int SCANNED_EVENTS = 16_384;

    private final EventLog log;
    private final RetentionRule rule;
    private final Instant cutoff;

    /** For each stream, the first version that stays. */
    private final Map<StreamId, Long> firstKept = new LinkedHashMap<>();

    private final NavigableMap<Position, Removal> removals = new TreeMap<>();
    private final Set<String> types = new HashSet<>();
    private final Set<String> tagKinds = new HashSet<>();
    private Position scanned;
    private Position through = Position.START;
    private boolean hasMore;

    RetentionRound(EventLog log, Agenda.Rule next, Instant now) {
        this.log = log;
        this.rule = next.rule();
        this.scanned = next.scanned();
        this.cutoff = rule.isByAge() ? now.minusMillis(rule.limit()) : now;
    }

    /** Removes what is too old up to a position, and returns how far it has got; nothing if it was another member's turn. */
    Optional<Position> run(Notices known, Position limit) {
        scan(limit);
        if (!firstKept.isEmpty()) {
            gather();
        }
        if (removals.isEmpty()) {
            return Optional.of(scanned);
        }
        var floor = new Floor(
                rule.streams(),
                rule.isPrivate(),
                rule.isByAge(),
                through,
                removals.lastKey(),
                Position.END,
                types,
                tagKinds);
        // Nobody follows Millrace's own streams, so they need no floor.
        Floors opening = SystemStreams.isId(rule.streams())
                ? known.floors()
                : known.floors().raising(floor);
        boolean isDone = new RemovalTurn(log)
                .take(known, opening, scanned, List.copyOf(removals.values()), UnaryOperator.identity());
        return Optional.of(scanned).filter(any -> isDone);
    }

    boolean hasMore() {
        return hasMore;
    }

    int removed() {
        return removals.size();
    }

    private void scan(Position limit) {
        for (int count = 0; count < SCANNED_EVENTS; ) {
            List<Event> events = log.reader()
                    .read(scanned.next(), Direction.FORWARD, count == 0 ? 16 : Limits.PAGE_ITEMS, Limits.APPEND_BYTES);
            for (Event event : events) {
                if (event.position().isAfter(limit) || !take(event)) {
                    return;
                }
                scanned = event.position();
                count += 1 + event.size() / 4_096;
            }
            if (events.isEmpty()) {
                return;
            }
        }
        hasMore = true;
    }

    /** Returns false at the first event that is too young. An erased one makes no other too old, since views no longer count it. */
    private boolean take(Event event) {
        if (!rule.takes(event.stream()) || event.erased()) {
            return true;
        }
        if (rule.isByAge() && !event.recordedAt().isBefore(cutoff)) {
            return false;
        }
        long kept = event.version().value() + 1 - (rule.isByAge() ? 0 : rule.limit());
        if (kept > 0) {
            firstKept.put(event.stream(), kept);
            through = event.position();
        }
        return true;
    }

    /** By age, a stream's newest old event is blanked unless another turns out to follow it. */
    private void gather() {
        Map<StreamId, Version> ends = new LinkedHashMap<>();
        firstKept.forEach((stream, kept) -> ends.put(stream, new Version(rule.isByAge() ? kept + 1 : kept)));
        Map<StreamId, Removal> unlessLast = new HashMap<>();
        log.store().readBelow(ends, event -> {
            long kept = requireNonNull(firstKept.get(event.stream()));
            if (event.version().value() == kept) {
                Optional.ofNullable(unlessLast.get(event.stream()))
                        .ifPresent(removal -> removals.put(removal.position(), removal));
            } else if (Blank.hasExpired(event) || !log.reader().isErased(event)) {
                // An erased event stays, so that its id goes on counting as a repeat.
                boolean mayBeLast = rule.isByAge() && event.version().value() == kept - 1;
                removals.put(
                        event.position(),
                        mayBeLast ? Removal.replacing(event, Blank.EXPIRED.applyTo(event)) : Removal.deleting(event));
                if (mayBeLast) {
                    unlessLast.put(event.stream(), Removal.deleting(event));
                }
                types.add(event.type());
                event.tags().stream()
                        .filter(tag -> !Tags.isCommand(tag))
                        .map(TagDigests::kindOf)
                        .forEach(tagKinds::add);
            }
        });
    }
}

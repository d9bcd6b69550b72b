package dev.millrace.testkit;

import dev.millrace.failure.Code;
import dev.millrace.internal.command.CommandLog;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.log.append.AppendRequest;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A scenario's log: a list, for one thread, in which nothing can conflict. Its first event is recorded one second after the epoch,
 * and each other a second later, so every run is the same.
 */
final class ScenarioLog implements CommandLog {

    private final EventMapping mapping;
    private final List<Event> stored = new ArrayList<>();
    private final Map<StreamId, Version> lastVersions = new HashMap<>();

    ScenarioLog(EventMapping mapping) {
        this.mapping = mapping;
    }

    /** Appends, and returns the events as they are stored. */
    List<Event> add(Append append) {
        int before = stored.size();
        for (NewEvent event : mapping.toStored(append).events()) {
            int number = stored.size() + 1;
            Instant now = Instant.ofEpochSecond(number);
            stored.add(new Event(
                    append.stream(),
                    lastVersions.merge(append.stream(), Version.FIRST, (last, first) -> last.next()),
                    new Position(number, 0),
                    Objects.requireNonNullElse(event.id(), "event-" + number),
                    event.type(),
                    Objects.requireNonNullElse(event.time(), now),
                    now,
                    event.payload(),
                    event.metadata(),
                    event.tags()));
        }
        return List.copyOf(stored.subList(before, stored.size()));
    }

    @Override
    public Page<Version> read(String stream, Range<Version> range) {
        long from = Objects.requireNonNullElse(range.from(), Version.FIRST).value();
        List<Event> rest = stored.stream()
                .filter(Filter.stream(stream)::matches)
                .skip(from)
                .map(mapping::present)
                .toList();
        return new Page<>(rest, new Version(from + rest.size()), true);
    }

    @Override
    public Matches query(Criteria query, Position after, int limit) {
        return new Matches(
                stored.stream()
                        .skip(after.major())
                        .filter(event -> mapping.matches(query, event.stream().value(), event.type(), event.tags()))
                        .map(mapping::present)
                        .toList(),
                head(),
                true);
    }

    @Override
    public Position append(List<Append> appends, List<AppendCondition> conditions) {
        // This checks the limits.
        new AppendRequest(appends, () -> "").onlyIf(conditions, mapping);
        List<Boolean> repeats = appends.stream()
                .flatMap(append -> append.events().stream()
                        .map(event -> stored.stream()
                                .anyMatch(old -> old.stream().equals(append.stream())
                                        && old.id().equals(event.id()))))
                .distinct()
                .toList();
        if (repeats.size() > 1) {
            throw Code.EVENT_ID_REUSED.failure("some of these events are stored already, but not all");
        } else if (!repeats.get(0)) {
            appends.forEach(this::add);
        }
        return head();
    }

    @Override
    public Position head() {
        return new Position(stored.size(), 0);
    }

    @Override
    public long erasures() {
        return 0;
    }
}

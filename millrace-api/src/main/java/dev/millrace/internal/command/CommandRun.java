package dev.millrace.internal.command;

import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.Metadata;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a command: what it has read, as conditions, and what it is going to append. */
final class CommandRun implements Command {

    private final CommandLog log;
    private final SnapshotStore snapshots;
    private final EventMapping mapping;
    private final InstantSource clock;
    private final String id;
    private final Set<AppendCondition> conditions = new LinkedHashSet<>();
    private final List<Append> appends = new ArrayList<>();
    private String correlationId;
    private String causationId;
    private boolean isOver;

    CommandRun(CommandLog log, SnapshotStore snapshots, EventMapping mapping, InstantSource clock, String id) {
        this.log = log;
        this.snapshots = snapshots;
        this.mapping = mapping;
        this.clock = clock;
        this.id = id;
        this.correlationId = id;
        this.causationId = id;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public <T> @Nullable T load(Entity<T> entity, String entityId) {
        checkIsRunning();
        BoundEntity<T> bound = BoundEntity.of(entity, mapping);
        String subject = bound.definition().subject(entityId);
        var load = new EntityLoad<>(log, snapshots, bound, subject, null);
        conditions.add(load.unchanged());
        T state = load.state();
        for (Event event : ownEvents(
                bound.definition().isByTag() ? matching(bound.query(subject)) : Filter.stream(subject)::matches)) {
            state = bound.apply(state, event);
        }
        return state;
    }

    @Override
    public <S> S fold(Criteria query, S initial, BiFunction<S, Event, S> step) {
        checkIsRunning();
        var history = new EntityHistory.OfQuery(log, query);
        S state = initial;
        while (!history.isAtEnd) {
            for (Event event : history.next(EntityLoad.PAGE_EVENTS)) {
                state = step.apply(state, event);
            }
        }
        conditions.add(history.unchanged());
        for (Event event : ownEvents(matching(query))) {
            state = step.apply(state, event);
        }
        return state;
    }

    @Override
    public boolean exists(Criteria query) {
        checkIsRunning();
        Matches first = log.query(query, Position.START, 1);
        if (!first.events().isEmpty()) {
            // No later event can make it untrue.
            return true;
        }
        conditions.add(AppendCondition.noMatch(query, first.head()));
        return !ownEvents(matching(query)).isEmpty();
    }

    @Override
    public void append(Entity<?> entity, String entityId, Object... events) {
        add(EntityDefinition.of(entity).append(entityId, mapping, events));
    }

    @Override
    public void append(String stream, Object... events) {
        add(mapping.append(stream, Expected.any(), events));
    }

    @Override
    public void causedBy(Event cause) {
        causationId = cause.id();
        correlationId = cause.correlationId().orElse(cause.id());
    }

    @Override
    public void correlateWith(String correlationId) {
        this.correlationId = Names.checkId("correlation id", correlationId);
    }

    /** Returns the position of the last event of an earlier run with this tag; otherwise makes this run depend on there being none. */
    Optional<Position> findEarlier(String commandTag) {
        Criteria query = Criteria.tag(commandTag);
        Matches earlier = log.query(query, Position.START, 1);
        conditions.add(AppendCondition.noMatch(query, earlier.head()));
        return earlier.events().stream().map(Event::position).findFirst();
    }

    void end() {
        isOver = true;
    }

    boolean hasEvents() {
        return !appends.isEmpty();
    }

    /** Stores the events, the last of them with the command's tag, and returns that one's position. */
    Position commit(@Nullable String commandTag) {
        Set<AppendCondition> unmet = new LinkedHashSet<>(conditions);
        Set<StreamId> begun = new HashSet<>();
        List<Append> stamped = new ArrayList<>();
        for (Append append : appends) {
            List<NewEvent> events = new ArrayList<>(
                    append.events().stream().map(this::withCause).toList());
            if (commandTag != null && stamped.size() == appends.size() - 1) {
                events.add(events.remove(events.size() - 1).withTags(commandTag));
            }
            Optional<AppendCondition.StreamIs> guard =
                    guardOf(append.stream()).filter(first -> begun.add(append.stream()));
            guard.ifPresent(unmet::remove);
            stamped.add(new Append(
                    append.stream(),
                    guard.map(AppendCondition.StreamIs::expected).orElse(Expected.any()),
                    events));
        }
        return log.append(stamped, List.copyOf(unmet));
    }

    /** Returns a number that commands which read the same first thing share. */
    int subjectHash() {
        return conditions.stream()
                .<Object>map(condition -> condition instanceof AppendCondition.NoMatch noMatch
                        ? noMatch.query()
                        : ((AppendCondition.StreamIs) condition).stream())
                .filter(subject -> !subject.equals(Criteria.tag(Decider.tagOf(id))))
                .findFirst()
                .hashCode();
    }

    private void add(Append append) {
        checkIsRunning();
        if (!append.events().isEmpty()) {
            appends.add(mapping.toStored(append));
        }
    }

    private NewEvent withCause(NewEvent event) {
        Json metadata = Metadata.withDefault(event.metadata(), Metadata.CORRELATION_ID, correlationId);
        return event.withMetadata(Metadata.withDefault(metadata, Metadata.CAUSATION_ID, causationId));
    }

    private Optional<AppendCondition.StreamIs> guardOf(StreamId stream) {
        return conditions.stream()
                .filter(AppendCondition.StreamIs.class::isInstance)
                .map(AppendCondition.StreamIs.class::cast)
                .filter(guard -> guard.stream().equals(stream))
                .findFirst();
    }

    private Predicate<Event> matching(Criteria query) {
        return event -> mapping.matches(query, event.stream().value(), event.type(), event.tags());
    }

    /** Returns the command's own events that pass a test, as they will be read, but for position and {@code recordedAt}. */
    private List<Event> ownEvents(Predicate<Event> test) {
        List<Event> events = new ArrayList<>();
        Map<StreamId, Long> lasts = new HashMap<>();
        Instant now = clock.instant();
        for (Append append : appends) {
            long before = guardOf(append.stream())
                    .map(guard -> guard.expected() instanceof Expected.Exactly exactly
                            ? exactly.last().value()
                            : -1L)
                    .orElse(-1L);
            for (NewEvent event : append.events()) {
                var version = new Version(before + lasts.merge(append.stream(), 1L, Long::sum));
                events.add(new Event(
                        append.stream(),
                        version,
                        Position.END,
                        Objects.requireNonNullElse(event.id(), id),
                        event.type(),
                        Objects.requireNonNullElse(event.time(), now),
                        now,
                        event.payload(),
                        withCause(event).metadata(),
                        event.tags()));
            }
        }
        return events.stream().filter(test).map(mapping::present).toList();
    }

    private void checkIsRunning() {
        if (isOver) {
            throw Code.WRONG_STATE.failure(
                    "the command has ended; use it only until the function that was given it returns");
        }
    }
}

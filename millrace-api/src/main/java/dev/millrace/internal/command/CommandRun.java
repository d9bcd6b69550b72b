package dev.millrace.internal.command;

import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.Metadata;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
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
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a command: what it has read, as conditions, and what it is going to append. */
final class CommandRun implements Command {

    private final CommandLog log;
    private final SnapshotStore snapshots;
    private final EventMapping mapping;
    private final InstantSource clock;
    private final String id;
    private final Set<AppendCondition> conditions = new LinkedHashSet<>();
    private final Map<StreamId, AppendCondition.StreamIs> guards = new HashMap<>();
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
    public synchronized <T> @Nullable T load(Entity<T> entity, String entityId) {
        checkIsRunning();
        BoundEntity<T> bound = BoundEntity.of(entity, mapping);
        String subject = bound.definition().subject(entityId);
        long erasures = log.erasures();
        var load = new EntityLoad<>(log, snapshots, bound, subject, null);
        // An erasure changes no stream's version, and what was loaded must not be written anew after one.
        conditions.add(new AppendCondition.StreamIs(
                SystemStreams.ERASURES, erasures == 0 ? Expected.none() : Expected.version(erasures - 1)));
        conditions.add(load.unchanged());
        if (load.unchanged() instanceof AppendCondition.StreamIs guard) {
            guards.putIfAbsent(guard.stream(), guard);
        }
        T state = load.state();
        for (Event event : ownEvents(
                bound.definition().isByTag()
                        ? matching(bound.query(subject))
                        : (stream, event) -> stream.value().equals(subject))) {
            state = bound.apply(state, event);
        }
        return state;
    }

    @Override
    public synchronized <S> S fold(Criteria query, S initial, BiFunction<S, Event, S> step) {
        checkIsRunning();
        var history = new EntityHistory.OfQuery(log, query);
        S state = initial;
        while (!history.isAtEnd) {
            for (Event event : history.next(EntityLoad.PAGE_EVENTS)) {
                state = event.erased() ? state : step.apply(state, event);
            }
        }
        conditions.add(history.unchanged());
        for (Event event : ownEvents(matching(query))) {
            state = step.apply(state, event);
        }
        return state;
    }

    @Override
    public synchronized boolean exists(Criteria query) {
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
    public synchronized void causedBy(Event cause) {
        causationId = cause.id();
        correlationId = cause.correlationId().orElse(cause.id());
    }

    @Override
    public synchronized void correlateWith(String correlationId) {
        this.correlationId = Names.checkId("correlation id", correlationId);
    }

    /** Returns the position of the last event of an earlier run with this tag; otherwise makes this run depend on there being none. */
    Optional<Position> findEarlier(String commandTag) {
        Criteria query = Criteria.tag(commandTag);
        Matches earlier = log.query(query, Position.START, 1);
        conditions.add(AppendCondition.noMatch(query, earlier.head()));
        return earlier.events().stream().map(Event::position).findFirst();
    }

    synchronized void end() {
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
        if (unmet.isEmpty()
                && appends.stream().flatMap(append -> append.events().stream()).anyMatch(event -> event.id() != null)) {
            // Any condition makes the log refuse an append of which only a part is a repeat.
            unmet.add(new AppendCondition.StreamIs(appends.get(0).stream(), Expected.any()));
        }
        return log.append(stamped, List.copyOf(unmet));
    }

    /** Returns streams, tags and types, of which any event that could overtake the command has one. */
    Stream<String> namesRead() {
        return conditions.stream()
                .flatMap(condition -> condition instanceof AppendCondition.NoMatch noMatch
                        ? noMatch.query().items().stream()
                                .flatMap(item -> item.tags().isEmpty()
                                        ? item.types().stream()
                                        : item.tags().stream().limit(1))
                        : Stream.of(
                                ((AppendCondition.StreamIs) condition).stream().value()))
                .filter(name -> !SystemStreams.isId(name));
    }

    /** Returns the streams, tags and types of the command's events. */
    Stream<String> namesWritten() {
        return appends.stream()
                .flatMap(append -> append.events().stream()
                        .flatMap(event -> Stream.concat(
                                Stream.of(append.stream().value(), event.type()), event.tags().stream())));
    }

    private synchronized void add(Append append) {
        checkIsRunning();
        if (!append.events().isEmpty()) {
            Append stored = mapping.toStored(append);
            appends.add(new Append(
                    stored.stream(),
                    stored.expected(),
                    stored.events().stream().map(CommandRun::withoutCommandTag).toList()));
        }
    }

    /** A copy of an earlier command's event must not pass for that command's. */
    private static NewEvent withoutCommandTag(NewEvent event) {
        Set<String> own = new LinkedHashSet<>(event.tags());
        return own.removeIf(tag -> tag.startsWith(Tags.COMMAND))
                ? new NewEvent(event.id(), event.type(), event.payload(), event.metadata(), event.time(), own)
                : event;
    }

    private NewEvent withCause(NewEvent event) {
        Json metadata = Metadata.withDefault(event.metadata(), Metadata.CORRELATION_ID, correlationId);
        return event.withMetadata(Metadata.withDefault(metadata, Metadata.CAUSATION_ID, causationId));
    }

    private Optional<AppendCondition.StreamIs> guardOf(StreamId stream) {
        return Optional.ofNullable(guards.get(stream));
    }

    private BiPredicate<StreamId, NewEvent> matching(Criteria query) {
        return (stream, event) -> mapping.matches(query, stream.value(), event.type(), event.tags());
    }

    /** Returns the command's own events that pass a test. Those get their ids and times now, so that they are stored as they were seen. */
    private List<Event> ownEvents(BiPredicate<StreamId, NewEvent> test) {
        List<Event> found = new ArrayList<>();
        Map<StreamId, Version> lasts = new HashMap<>();
        Instant now = clock.instant();
        appends.replaceAll(append -> {
            List<NewEvent> events = new ArrayList<>();
            for (NewEvent given : append.events()) {
                Version version =
                        lasts.merge(append.stream(), firstVersionIn(append.stream()), (last, first) -> last.next());
                if (!test.test(append.stream(), given)) {
                    events.add(given);
                    continue;
                }
                String eventId = Objects.requireNonNullElseGet(
                        given.id(), () -> UUID.randomUUID().toString());
                Instant time = Objects.requireNonNullElse(given.time(), now);
                var event = new Event(
                        append.stream(),
                        version,
                        Position.END,
                        eventId,
                        given.type(),
                        time,
                        now,
                        given.payload(),
                        withCause(given).metadata(),
                        given.tags());
                found.add(mapping.present(event));
                events.add(given.withId(eventId).withTime(time));
            }
            return new Append(append.stream(), append.expected(), events);
        });
        return found;
    }

    private Version firstVersionIn(StreamId stream) {
        return guardOf(stream)
                .map(guard -> guard.expected() instanceof Expected.Exactly exactly
                        ? exactly.last().next()
                        : Version.FIRST)
                .orElse(Version.FIRST);
    }

    private void checkIsRunning() {
        if (isOver) {
            throw Code.WRONG_STATE.failure(
                    "the command has ended; use it only until the function that was given it returns");
        }
    }
}

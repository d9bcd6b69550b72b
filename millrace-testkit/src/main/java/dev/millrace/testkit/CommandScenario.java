package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.command.EntityDefinition;
import dev.millrace.internal.command.SnapshotStore;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tests a decision with no server, store or thread: given these events, when this command runs, then it appends those. It loads
 * entities with the code that {@code decide} uses. For one thread.
 *
 * <pre>{@code
 * CommandScenario.of()
 *     .given("course-1", new Opened("1", 30))
 *     .when(enrol("1", "ada"))
 *     .then("course-1", new SeatTaken("1", "ada"));
 * }</pre>
 */
public final class CommandScenario {

    private final EventMapping mapping;
    private final ScenarioLog log;
    private final Decider decider;
    private @Nullable List<Event> decided;
    private @Nullable RuntimeException refusal;

    /** What is compared of an event. */
    private record Outline(String stream, String type, Set<String> tags, Json data) {

        boolean isSame(Outline other) {
            return stream.equals(other.stream)
                    && type.equals(other.type)
                    && tags.equals(other.tags)
                    && data.sameValue(other.data);
        }
    }

    private CommandScenario(EventMapping mapping) {
        this.mapping = mapping;
        this.log = new ScenarioLog(mapping);
        this.decider = new Decider(log, SnapshotStore.NONE, mapping, InstantSource.fixed(Instant.EPOCH), 1);
    }

    /** Begins with an empty log. */
    public static CommandScenario of() {
        return of(Events.of());
    }

    /** Begins with an empty log, and with the registry and the Jackson modules that the application gives its builder. */
    public static CommandScenario of(Events events, Module... modules) {
        return new CommandScenario(new EventMapping(events, Mapping.with(List.of(modules))));
    }

    /** Appends records or {@link NewEvent}s, given singly or in lists, to a stream. */
    public CommandScenario given(String stream, Object... events) {
        log.add(mapping.append(stream, Expected.any(), events));
        return this;
    }

    /** Appends to an entity, as {@link Command#append(Entity, String, Object...)} does. */
    public CommandScenario given(Entity<?> entity, String id, Object... events) {
        log.add(EntityDefinition.of(entity).append(id, mapping, events));
        return this;
    }

    /** Runs a decision. Its events stay in the log, so another can follow. */
    public CommandScenario when(Consumer<Command> decision) {
        checkNotRefused();
        Position before = log.head();
        try {
            decider.decide(null, decision);
        } catch (RuntimeException e) {
            refusal = e;
        }
        decided = log.query(Criteria.ALL, before, Limits.PAGE_ITEMS).events();
        return this;
    }

    /** Asserts that the decision appended these events to a stream, with their tags, and nothing else. */
    public CommandScenario then(String stream, Object... events) {
        return thenAll(List.of(mapping.append(stream, Expected.any(), events)));
    }

    /** Asserts that the decision appended these events to an entity, and nothing else. */
    public CommandScenario then(Entity<?> entity, String id, Object... events) {
        return thenAll(List.of(EntityDefinition.of(entity).append(id, mapping, events)));
    }

    /** Asserts all that the decision appended, in order. Expected versions, ids, times and metadata are not compared. */
    public CommandScenario thenAll(List<Append> appends) {
        List<Outline> expected = appends.stream()
                .map(mapping::toStored)
                .flatMap(append -> append.events().stream().map(event -> outline(append.stream(), event)))
                .toList();
        assertThat(events().stream()
                        .map(event -> outline(event.stream(), NewEvent.copyOf(event)))
                        .toList())
                .as("the decision's events")
                .usingElementComparator((one, other) -> one.isSame(other) ? 0 : 1)
                .containsExactlyElementsOf(expected);
        return this;
    }

    /** Asserts that the decision ended without appending or throwing. */
    public CommandScenario thenNothing() {
        return thenAll(List.of());
    }

    /** Asserts that the decision threw an exception of a class, with a message that holds a text. */
    public CommandScenario thenThrows(Class<? extends RuntimeException> type, String text) {
        assertThat(refusal).as("what the decision threw").isInstanceOf(type).hasMessageContaining(text);
        refusal = null;
        return this;
    }

    /** Returns the events of the last decision. */
    public List<Event> events() {
        checkNotRefused();
        if (decided == null) {
            throw new AssertionError("no decision has been run; call when(...) first");
        }
        return decided;
    }

    /** Returns an entity's present state. */
    public <T> Optional<T> state(Entity<T> entity, String id) {
        checkNotRefused();
        return decider.reader(entity).get(id);
    }

    private void checkNotRefused() {
        if (refusal != null) {
            throw new AssertionError("the decision threw " + refusal, refusal);
        }
    }

    private static Outline outline(StreamId stream, NewEvent event) {
        Payload payload = event.payload();
        return new Outline(
                stream.value(),
                event.type(),
                event.tags(),
                payload.isBinary() ? Json.of(payload.bytes()) : payload.json());
    }
}

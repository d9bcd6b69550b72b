package dev.millrace.command;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.NewEvent;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One run of a decision. All that it reads is guarded, also what it finds missing: its events are stored together, and only if
 * none of that has changed. Otherwise the decision is run again. Its reads see its own earlier appends. Several threads may use it.
 */
public interface Command {

    /** Returns the id that the command was given, or else a new one that all its runs share. */
    String id();

    /** Returns an entity's state; if it has no event, the initial one, which by default is null. */
    <T> @Nullable T load(Entity<T> entity, String id);

    /**
     * Returns an entity's state.
     *
     * @throws MillraceException {@code not_found} if that is null
     */
    default <T> T require(Entity<T> entity, String id) {
        return Optional.ofNullable(load(entity, id))
                .orElseThrow(() -> Code.NOT_FOUND.failure(
                        "there is no " + entity.type().getSimpleName() + " with that id; create it first"));
    }

    /** Folds all the events that match a query, in log order. For many events, an {@link Entity} is quicker: it has snapshots. */
    <S> S fold(Criteria query, S initial, BiFunction<S, Event, S> step);

    /** Returns whether any event matches a query. */
    boolean exists(Criteria query);

    /** Adds records or {@link NewEvent}s, given singly or in lists, to an entity's stream, and tags them if it goes by tag. */
    void append(Entity<?> entity, String id, Object... events);

    /** Adds events to any stream. That stream is guarded only if the command has loaded it. */
    void append(String stream, Object... events);

    /** Gives the command's events the causation and correlation ids that {@link NewEvent#causedBy} does, instead of its own id. */
    void causedBy(Event cause);

    /** Sets the correlation id of the command's events, such as a request's; by default it is the command's id. */
    void correlateWith(String correlationId);
}

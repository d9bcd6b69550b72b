package dev.millrace.command;

import dev.millrace.internal.command.EntityDefinition;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Event;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * State that is folded from the log whenever it is needed: from one stream, or from the events with one tag. Events without a
 * handler are skipped. It is immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * Entity<Course> courses = Entity.of("course-", Course.class)
 *     .on(Opened.class, (none, opened) -> new Course(opened.seats(), 0))
 *     .on(SeatTaken.class, Course::take);
 * }</pre>
 *
 * @param <T> the state's type. If JSON can keep it whole, entities with many events get snapshots
 */
public final class Entity<T> {

    private final EntityDefinition<T> definition;

    /**
     * Folds an event into the state, which is null until there is one. Nothing is serialized: being serializable lets Millrace see
     * which lambda or method it is, and so which snapshots are its own.
     */
    @FunctionalInterface
    public interface Handler<T, E> extends Serializable {
        @Nullable
        T apply(T state, E event);
    }

    /** Makes the state before the first event. It is serializable for the same reason as a {@link Handler}. */
    @FunctionalInterface
    public interface Initial<T> extends Serializable {
        T get();
    }

    private Entity(EntityDefinition<T> definition) {
        this.definition = definition;
    }

    /** Begins an entity whose events are those of the stream that is the prefix followed by its id. */
    public static <T> Entity<T> of(String streamPrefix, Class<T> type) {
        return new Entity<>(EntityDefinition.of(streamPrefix, false, type));
    }

    /** Begins an entity whose events are those, in any streams, with the tag that is the prefix followed by its id. */
    public static <T> Entity<T> byTag(String tagPrefix, Class<T> type) {
        return new Entity<>(EntityDefinition.of(tagPrefix, true, type));
    }

    /** Sets the state before the first event, which by default is null. */
    public Entity<T> initially(Initial<T> initial) {
        return new Entity<>(definition.withInitial(initial));
    }

    /**
     * Folds one type of event. The handler must be pure, but may change the state that it is given. A sealed type stands for all
     * the classes that it permits, except those that have a handler of their own.
     */
    public <E> Entity<T> on(Class<E> eventType, Handler<T, E> handler) {
        return new Entity<>(definition.withHandlers(
                definition.handlers().plus(eventType, (state, event) -> handler.apply(state, event.data(eventType))),
                eventType.getName(),
                handler));
    }

    /** Folds one type of event as {@link #on} does, given the whole event with its stream, time and tags. */
    public Entity<T> onEvent(String eventType, Handler<T, Event> handler) {
        return new Entity<>(definition.withHandlers(
                definition.handlers().plus(Names.checkId("event type", eventType), handler::apply),
                eventType,
                handler));
    }

    /**
     * Sets the version, which voids earlier snapshots. They are voided anyway when the code of the state, the events or the
     * handlers changes, or what they capture. So raise it only when a library or a static setting that they use has changed.
     */
    public Entity<T> version(int version) {
        return new Entity<>(definition.withVersion(version));
    }

    /** Always folds from the first event. */
    public Entity<T> withoutSnapshots() {
        return new Entity<>(definition.withoutSnapshots());
    }

    public Class<T> type() {
        return definition.type();
    }

    /** Returns the definition in the form that the engine reads. Applications have no use for it. */
    public <S> S unwrap(Class<S> form) {
        return form.cast(definition);
    }
}

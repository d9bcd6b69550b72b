package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.json.Mapping;
import dev.millrace.log.Event;
import dev.millrace.log.EventMapping;
import dev.millrace.log.Filter;
import dev.millrace.query.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a view: which events go to which keys, how they are folded, and what can be queried. It is
 * immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * View<Order> orders = View.of("orders", Order.class).streams("order-")
 *     .on(Placed.class, (order, placed) -> Order.of(placed))
 *     .on(Paid.class, (order, paid) -> order == null ? null : order.plus(paid.amount()))
 *     .field(keyword("customer").indexed()).field(text("note")).searchable();
 * }</pre>
 *
 * @param <T> the type that documents are read as
 */
public final class View<T> {
    private final Class<T> type;
    private final Folding<T> folding;
    private final Outline outline;
    private final Map<Integer, Conversion<?, T>> conversions;
    private final EventMapping events;

    private record Conversion<O, T>(Class<O> olderType, Function<O, T> convert) {
        T apply(Json document, Mapping mapping) {
            return convert.apply(mapping.read(document, olderType));
        }
    }

    private View(
            Class<T> type,
            Folding<T> folding,
            Outline outline,
            Map<Integer, Conversion<?, T>> conversions,
            EventMapping events) {
        this.conversions = conversions;
        this.events = events;
        this.type = type;
        this.folding = folding;
        this.outline = outline;
    }

    /** Begins version 1 of a view over all streams, keyed by stream. */
    public static <T> View<T> of(String name, Class<T> type) {
        return new View<>(type, Folding.of(type), Outline.of(name), Map.of(), EventMapping.plain());
    }

    /** Sets the version. Raise it with any change: a higher one is built beside the live one, and then replaces it. */
    public View<T> version(int version) {
        return with(outline.withVersion(version));
    }

    /** Takes only the streams whose ids begin with a prefix. A view has one prefix, and a second is refused. */
    public View<T> streams(String prefix) {
        return with(folding.withStreams(prefix));
    }

    /** Takes only these event types. Each {@link #on} adds its own. */
    public View<T> types(String... types) {
        return with(folding.plusTypes(List.of(types)));
    }

    /** Sends each event to one key instead of its stream's id; for null, to none. */
    public View<T> key(Function<Event, @Nullable String> key) {
        return keys(event -> Stream.ofNullable(key.apply(event)).toList());
    }

    /** Sends each event to any number of keys, once to each. If this throws, the event is passed over as a problem. */
    public View<T> keys(Function<Event, ? extends Collection<String>> keys) {
        return with(folding.withKeys(keys));
    }

    /**
     * Folds one type of event. The handler is given null if the key has no document, and returns null to delete it. It
     * must be pure, as a {@link Fold} must; whatever it throws parks the key.
     *
     * <p>A sealed type stands for all the classes that it permits, except those that have a handler of their own.
     */
    public <E> View<T> on(Class<E> eventType, BiFunction<T, E, @Nullable T> handler) {
        return with(folding.withHandlers(folding.handlers()
                .plus(eventType, (document, event) -> handler.apply(document, event.data(eventType)))));
    }

    /** Folds one type of event as {@link #on} does, given the whole event with its stream, time and metadata. */
    public View<T> onEvent(String eventType, BiFunction<T, Event, @Nullable T> handler) {
        return with(folding.withHandlers(folding.handlers().plus(eventType, handler)));
    }

    /** Folds every event that the view takes, instead of handlers for each type. */
    public View<T> fold(Fold<?> fold) {
        return with(folding.withFold(fold));
    }

    /** Makes the document the data of the key's last event. Null data deletes it. */
    public View<T> latest() {
        return fold(new LatestFold());
    }

    /**
     * Lets an event count only if its rank is the highest that its key has seen, deleted or not. For messages that
     * arrive out of order.
     *
     * @param rank gives a number, a time or a text. A key that gets two of these kinds is parked
     */
    public View<T> newest(Function<Event, ?> rank) {
        return with(folding.withRank(rank));
    }

    /** Declares a field that queries and search can name. One that the document type lacks is refused at the start. */
    public View<T> field(Field field) {
        return with(outline.withSchema(outline.schema().with(field)));
    }

    /** Keeps a search index of the declared fields. */
    public View<T> searchable() {
        return searchable(SearchOptions.DEFAULT);
    }

    public View<T> searchable(SearchOptions options) {
        return with(outline.withSearch(options));
    }

    /** Holds each build until {@link ViewControl#switchOver} releases it. */
    public View<T> manualSwitch() {
        return with(outline.withManualSwitch());
    }

    /**
     * Serves an older version's documents, converted, until this version has been built. Without it, reads fail with
     * {@code not_caught_up} meanwhile.
     */
    public <O> View<T> convertingFrom(int olderVersion, Class<O> olderType, Function<O, T> convert) {
        var more = new HashMap<>(conversions);
        if (more.put(olderVersion, new Conversion<>(olderType, convert)) != null) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "view " + name() + " has two conversions from version " + olderVersion + "; keep one");
        }
        return new View<>(type, folding, outline, more, events);
    }

    /** Says that the view was compiled from text, which the catalog then keeps so that any member can compile it too. */
    public View<T> compiledFrom(ViewSource source) {
        return with(outline.withSource(source));
    }

    /**
     * Returns this view with an instance's registry and modules. For Millrace's own modules. A view that was compiled from
     * text stays as it is, since any member may fold it, and must get the same documents.
     */
    public View<T> using(EventMapping events) {
        return outline.source() == null ? new View<>(type, folding, outline, conversions, events) : this;
    }

    public int version() {
        return outline.version();
    }

    public String name() {
        return outline.name();
    }

    public Class<T> type() {
        return type;
    }

    /** Returns all of the definition that is not code. */
    public Outline outline() {
        Filter taken = folding.taken(events);
        return outline.withFilter(events.toStored(taken))
                .withUpcasts(events.upcastsOf(taken))
                .withShape(events.json().shapeOf(type).orElse(null));
    }

    /** Reads a document of this version. */
    public T decode(Json document) {
        return events.json().read(document, type);
    }

    /** Returns what reads a document of an older version, if {@link #convertingFrom} has named that version. */
    public Optional<Function<Json, T>> conversionFrom(int version) {
        return Optional.ofNullable(conversions.get(version))
                .map(conversion -> document -> conversion.apply(document, events.json()));
    }

    /**
     * Returns the pure function from events to documents that this view defines.
     *
     * @throws MillraceException {@code invalid_configuration} if the view has no fold, or does not fit its classes
     */
    public Projection projection() {
        events.json()
                .shapeOf(type)
                .ifPresent(shape ->
                        outline.schema().fields().forEach(field -> shape.checkHas(field.name(), "view " + name())));
        return folding.projection(name(), events);
    }

    private View<T> with(Folding<T> changed) {
        return new View<>(type, changed, outline, conversions, events);
    }

    private View<T> with(Outline changed) {
        return new View<>(type, folding, changed, conversions, events);
    }
}

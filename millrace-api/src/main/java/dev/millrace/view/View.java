package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.internal.definition.FieldLists;
import dev.millrace.internal.definition.Folding;
import dev.millrace.internal.definition.LatestFold;
import dev.millrace.internal.definition.RowFold;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final ViewDefinition<T> definition;

    private View(ViewDefinition<T> definition) {
        this.definition = definition;
    }

    /** Begins version 1 of a view over all streams, keyed by stream. */
    public static <T> View<T> of(String name, Class<T> type) {
        return new View<>(
                new ViewDefinition<>(name, 1, Folding.of(type), List.of(), null, false, Cache.AUTO, null, Map.of()));
    }

    /** Sets the version. Raise it with any change: a higher one is built beside the live one, and then replaces it. */
    public View<T> version(int version) {
        return new View<>(definition.withVersion(version));
    }

    /** Takes only the streams whose ids begin with a prefix. A view has one prefix, and a second is refused. */
    public View<T> streams(String prefix) {
        return with(folding().withStreams(prefix));
    }

    /**
     * Makes a document of each of a source's rows, under the row's key. It takes the place of streams, types, keys and the fold.
     * A read after the head first waits for all that the source's database has committed.
     */
    public View<T> source(String source) {
        RowFold rows = RowFold.of(Names.checkName("source", source));
        return with(folding().withStreams(rows.prefix()).withFold(rows));
    }

    /**
     * Says how a {@linkplain #source source's} row becomes a document; by default it is the document. The function returns null
     * to leave a row out. It must be pure, and whatever it throws parks the key until the row changes.
     *
     * @param rowType what the row is read as, which may be {@link Json}
     */
    public <R> View<T> map(Class<R> rowType, Function<R, @Nullable T> map) {
        return with(folding().withRowMap(RowFold.typed(rowType, type(), map)));
    }

    /** Takes only these event types. Each {@link #on} adds its own. */
    public View<T> types(String... types) {
        return with(folding().plusTypes(List.copyOf(Filter.types(types).types())));
    }

    /** Takes only the events that have all of these tags, and those of earlier calls. */
    public View<T> tagged(String... tags) {
        return with(folding().plusTags(List.copyOf(Filter.tagged(tags).tags())));
    }

    /**
     * Sends each event to one key for each of its tags that begins with a prefix. The key is the rest of the tag, so with
     * {@code student:} the tag {@code student:ada} gives {@code ada}. An event with no such tag is ignored.
     */
    public View<T> keyByTag(String prefix) {
        return with(folding().withKeyTag(prefix));
    }

    /** Sends each event to one key instead of its stream's id; for null, to none. */
    public View<T> key(Function<Event, @Nullable String> key) {
        return keys(event -> Stream.ofNullable(key.apply(event)).toList());
    }

    /** Sends each event to any number of keys, once to each. If this throws, the event is skipped and listed as a problem. */
    public View<T> keys(Function<Event, ? extends Collection<String>> keys) {
        return with(folding().withKeys(keys));
    }

    /**
     * Folds one type of event. The handler is given null if the key has no document, and returns null to delete it. It
     * must be pure, as a {@link Fold} must; whatever it throws parks the key.
     *
     * <p>A sealed type stands for all the classes that it permits, except those that have a handler of their own.
     */
    public <E> View<T> on(Class<E> eventType, BiFunction<T, E, @Nullable T> handler) {
        return with(folding()
                .withHandlers(folding()
                        .handlers()
                        .plus(eventType, (document, event) -> handler.apply(document, event.data(eventType)))));
    }

    /** Folds one type of event as {@link #on} does, given the whole event with its stream, time and metadata. */
    public View<T> onEvent(String eventType, BiFunction<T, Event, @Nullable T> handler) {
        return with(folding().withHandlers(folding().handlers().plus(eventType, handler)));
    }

    /** Folds every event that the view takes, instead of handlers for each type. */
    public View<T> fold(Fold<?> fold) {
        return with(folding().withFold(fold));
    }

    /** Makes the document the data of the key's last event. Null data deletes it. */
    public View<T> latest() {
        return fold(new LatestFold());
    }

    /**
     * Lets an event count only if its rank is the highest that its key has seen, deleted or not. For messages that
     * arrive out of order.
     *
     * @param rank gives a number, a time or a string. A key that gets two of these kinds is parked
     */
    public View<T> newest(Function<Event, ?> rank) {
        return with(folding().withRank(rank));
    }

    /**
     * Accepts that retention shortens the view's streams. Its documents keep what they have taken in, but a rebuild, and so
     * every purge, starts from the events that are left.
     */
    public View<T> partialHistory() {
        return with(folding().withPartialHistory());
    }

    /** Declares a field that queries and search can name. One that the document type lacks is refused at the start. */
    public View<T> field(Field field) {
        return new View<>(definition.withFields(FieldLists.plus(definition.fields(), field)));
    }

    /** Keeps a search index of the declared fields. */
    public View<T> searchable() {
        return searchable(SearchOptions.DEFAULT);
    }

    public View<T> searchable(SearchOptions options) {
        return new View<>(definition.withSearch(options));
    }

    /** Says whether the grid holds the documents; by default it does while they fit. */
    public View<T> cache(Cache cache) {
        return new View<>(definition.withCache(cache));
    }

    /** Holds each build until {@link ViewControl#switchOver} releases it. */
    public View<T> manualSwitch() {
        return new View<>(definition.withManualSwitch());
    }

    /**
     * Serves an older version's documents by key, converted, until this version has been built. Without it, reads fail
     * with {@code not_caught_up} meanwhile. Filters, orders and searches wait for this version either way.
     */
    public <O> View<T> convertingFrom(int olderVersion, Class<O> olderType, Function<O, T> convert) {
        var more = new HashMap<>(definition.conversions());
        if (more.put(olderVersion, new ViewDefinition.Conversion<>(olderType, convert)) != null) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "view " + name() + " has two conversions from version " + olderVersion + "; keep one");
        }
        return new View<>(definition.withConversions(more));
    }

    /** Says that the view was compiled from text, which the catalog then keeps so that any member can compile it too. */
    public View<T> compiledFrom(ViewSource source) {
        return new View<>(definition.withSource(source));
    }

    public int version() {
        return definition.version();
    }

    public String name() {
        return definition.name();
    }

    public Class<T> type() {
        return folding().type();
    }

    /** Returns the definition in the form that the engine and the test kit read. Applications have no use for it. */
    public <S> S unwrap(Class<S> form) {
        return form.cast(definition);
    }

    private Folding<T> folding() {
        return definition.folding();
    }

    private View<T> with(Folding<T> changed) {
        return new View<>(definition.withFolding(changed));
    }
}

package dev.millrace.internal.definition;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.view.Fold;
import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a view's definition that is code.
 *
 * @param filter the streams and types that were given, without those of the handlers
 * @param keys null for the stream's id
 * @param keyTag the prefix of the tags that give the keys, if tags do
 * @param isPartial whether it may be folded from what retention has left
 */
public record Folding<T>(
        Class<T> type,
        Filter filter,
        @Nullable Function<Event, ? extends Collection<String>> keys,
        @Nullable String keyTag,
        Handlers<T> handlers,
        @Nullable Fold<?> fold,
        @Nullable Function<Event, ?> rank,
        boolean isPartial) {

    public static <T> Folding<T> of(Class<T> type) {
        return new Folding<>(type, Filter.ALL, null, null, Handlers.none(), null, null, false);
    }

    /** Returns what the view takes, with events under their present names. */
    public Filter taken(EventMapping events) {
        return plusTypes(handlers.types(events)).filter;
    }

    /** Returns the one fold that the view has been given, for an instance's classes. */
    public Fold<?> resolve(String view, EventMapping events) {
        if ((fold == null) == handlers.isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "view " + view + " needs one way to fold: either handlers given with on, or fold, or latest");
        }
        if (fold instanceof RowFold rows) {
            if (keys != null
                    || rank != null
                    || !filter.types().isEmpty()
                    || !filter.tags().isEmpty()) {
                throw Code.INVALID_CONFIGURATION.failure("view " + view
                        + " has a source, which gives it its events and keys; leave out types, tags, keys and newest");
            }
            return new RowFold(rows.source(), rows.map(), events.json());
        }
        handlers.types(events).forEach(each -> events.checkIsPresentName(each, filter.streamPrefix()));
        return fold == null ? new HandlerFold<>(type, handlers.resolve(events), events.json()) : fold;
    }

    public Folding<T> withStreams(String prefix) {
        if (!filter.streamPrefix().isEmpty() && !filter.streamPrefix().equals(prefix)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "a view takes one prefix of streams, and this one is given " + filter.streamPrefix() + " and "
                            + prefix + "; for both, leave streams out and choose by type, or return null from key");
        }
        return new Folding<>(type, filter.withStreams(prefix), keys, keyTag, handlers, fold, rank, isPartial);
    }

    public Folding<T> plusTypes(Collection<String> types) {
        if (types.isEmpty()) {
            return this;
        }
        Filter wider = filter.withTypes(
                Stream.concat(filter.types().stream(), types.stream()).toList());
        return new Folding<>(type, wider, keys, keyTag, handlers, fold, rank, isPartial);
    }

    public Folding<T> plusTags(Collection<String> tags) {
        Filter narrower = filter.withTags(
                Stream.concat(filter.tags().stream(), tags.stream()).toList());
        return new Folding<>(type, narrower, keys, keyTag, handlers, fold, rank, isPartial);
    }

    public Folding<T> withKeys(Function<Event, ? extends Collection<String>> keys) {
        return keyed(keys, null);
    }

    public Folding<T> withKeyTag(String prefix) {
        if (!prefix.isEmpty()) {
            Names.checkId("prefix of tags", prefix + "x");
        }
        // A command's id is no tag of the application's, so a short prefix does not take it.
        boolean takesCommands = prefix.startsWith(Tags.COMMAND);
        return keyed(
                event -> event.tags().stream()
                        .filter(tag -> tag.startsWith(prefix) && (takesCommands || !tag.startsWith(Tags.COMMAND)))
                        .map(tag -> tag.substring(prefix.length()))
                        .toList(),
                prefix);
    }

    public Folding<T> withHandlers(Handlers<T> handlers) {
        return new Folding<>(type, filter, keys, keyTag, handlers, fold, rank, isPartial);
    }

    public Folding<T> withFold(Fold<?> fold) {
        checkUnset(this.fold, "fold, latest or source", "; keep one");
        return new Folding<>(type, filter, keys, keyTag, handlers, fold, rank, isPartial);
    }

    public Folding<T> withRowMap(RowFold.RowMap map) {
        if (!(fold instanceof RowFold rows)) {
            throw Code.INVALID_CONFIGURATION.failure("map is for the rows of a source; call source first");
        }
        checkUnset(rows.map(), "map", "; keep one");
        return new Folding<>(
                type, filter, keys, keyTag, handlers, new RowFold(rows.source(), map, rows.mapping()), rank, isPartial);
    }

    public Folding<T> withRank(Function<Event, ?> rank) {
        checkUnset(this.rank, "newest", "; keep one");
        return new Folding<>(type, filter, keys, keyTag, handlers, fold, rank, isPartial);
    }

    public Folding<T> withPartialHistory() {
        return new Folding<>(type, filter, keys, keyTag, handlers, fold, rank, true);
    }

    private Folding<T> keyed(Function<Event, ? extends Collection<String>> keys, @Nullable String keyTag) {
        checkUnset(this.keys, "key, keys or keyByTag", "; for several keys, return them all from keys");
        return new Folding<>(type, filter, keys, keyTag, handlers, fold, rank, isPartial);
    }

    private static void checkUnset(@Nullable Object part, String methods, String cure) {
        if (part != null) {
            throw Code.INVALID_CONFIGURATION.failure("a view is given " + methods + " twice" + cure);
        }
    }
}

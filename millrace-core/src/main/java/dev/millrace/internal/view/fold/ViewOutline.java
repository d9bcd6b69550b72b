package dev.millrace.internal.view.fold;

import dev.millrace.internal.json.TypeShape;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.query.Cache;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.ViewSource;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All of a view's definition that is not code. The catalog keeps it, so a member can read a generation that it cannot
 * fold.
 *
 * @param keyTag the prefix of the tags that give the keys, if tags do
 * @param search null for a view without search
 * @param source null for a view written in Java
 * @param shape the document's type; null if that takes any object, and in a definition stored in format 1
 * @param upcasts a line for each alias and upcaster that feeds the view
 * @param convertsFrom the versions whose documents need a conversion, even if their shape is the same. It may be dropped
 *     from the code later, so it is no part of what makes two definitions the same
 * @param isPartial whether it may be folded from what retention has left
 */
public record ViewOutline(
        String name,
        int version,
        Filter filter,
        @Nullable String keyTag,
        Schema schema,
        @Nullable SearchOptions search,
        boolean manualSwitch,
        Cache cache,
        @Nullable ViewSource source,
        @Nullable TypeShape shape,
        Set<String> upcasts,
        Set<Integer> convertsFrom,
        boolean isPartial) {
    public ViewOutline {
        upcasts = Set.copyOf(upcasts);
        convertsFrom = Set.copyOf(convertsFrom);
    }

    /** Returns whether the other defines the same view, whatever the order of its fields or the layout of its source. */
    public boolean definesSameAs(ViewOutline other) {
        boolean samePrograms = source == null ? other.source == null : foldsSameAs(other);
        return samePrograms
                && changeSince(other).isEmpty()
                && filter.equals(other.filter)
                && Objects.equals(keyTag, other.keyTag)
                && Set.copyOf(schema.fields()).equals(Set.copyOf(other.schema.fields()))
                && Json.of(search).sameValue(Json.of(other.search))
                && manualSwitch == other.manualSwitch
                && cache == other.cache
                && isPartial == other.isPartial;
    }

    /** Says what has changed out of sight of the view's own code: its document type, or its aliases and upcasters. */
    public Optional<String> changeSince(ViewOutline earlier) {
        if (shape != null && earlier.shape != null && !shape.equals(earlier.shape)) {
            return Optional.of("its document type has changed: " + shape.changesSince(earlier.shape));
        }
        return upcasts.equals(earlier.upcasts)
                ? Optional.empty()
                : Optional.of("the aliases and upcasters of its events have changed from "
                        + new TreeSet<>(earlier.upcasts) + " to " + new TreeSet<>(upcasts));
    }

    public ViewOutline withShape(@Nullable TypeShape shape) {
        return ofReader(version, shape, convertsFrom);
    }

    /** Returns this outline as a reader of another type would have it. */
    public ViewOutline ofReader(int version, @Nullable TypeShape shape, Set<Integer> convertsFrom) {
        return new ViewOutline(
                name,
                version,
                filter,
                keyTag,
                schema,
                search,
                manualSwitch,
                cache,
                source,
                shape,
                upcasts,
                convertsFrom,
                isPartial);
    }

    /** Returns whether the other is known to make the same documents. Of Java code that is never known. */
    public boolean foldsSameAs(ViewOutline other) {
        return source != null
                && other.source != null
                && source.programs().sameValue(other.source.programs())
                && filter.equals(other.filter);
    }
}

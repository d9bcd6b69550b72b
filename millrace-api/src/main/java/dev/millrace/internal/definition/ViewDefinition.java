package dev.millrace.internal.definition;

import dev.millrace.failure.Code;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.View;
import dev.millrace.view.ViewSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link View} has been told.
 *
 * @param search null for a view without search
 * @param source null for a view written in Java
 * @param conversions by the older version that each reads
 */
public record ViewDefinition<T>(
        String name,
        int version,
        Folding<T> folding,
        List<Field> fields,
        @Nullable SearchOptions search,
        boolean manualSwitch,
        Cache cache,
        @Nullable ViewSource source,
        Map<Integer, Conversion<?, T>> conversions) {
    /** Makes a document of one of an older version. */
    public record Conversion<O, T>(Class<O> olderType, Function<O, T> convert) {
        public T apply(Json document, Mapping mapping) {
            return convert.apply(mapping.read(document, olderType));
        }
    }

    public ViewDefinition {
        Names.checkName("view", name);
        if (version < 1) {
            throw Code.INVALID_CONFIGURATION.failure("view " + name + " has version " + version + "; count from 1");
        }
    }

    @SuppressWarnings("unchecked") // A view holds the definition of its own type.
    public static <T> ViewDefinition<T> of(View<T> view) {
        return view.unwrap(ViewDefinition.class);
    }

    public ViewDefinition<T> withVersion(int version) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }

    public ViewDefinition<T> withFolding(Folding<T> folding) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }

    public ViewDefinition<T> withFields(List<Field> fields) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }

    public ViewDefinition<T> withSearch(SearchOptions search) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }

    public ViewDefinition<T> withManualSwitch() {
        return new ViewDefinition<>(name, version, folding, fields, search, true, cache, source, conversions);
    }

    public ViewDefinition<T> withSource(ViewSource source) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }

    public ViewDefinition<T> withConversions(Map<Integer, Conversion<?, T>> conversions) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }

    public ViewDefinition<T> withCache(Cache cache) {
        return new ViewDefinition<>(name, version, folding, fields, search, manualSwitch, cache, source, conversions);
    }
}

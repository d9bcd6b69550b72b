package dev.millrace.internal.view.catalog;

import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.json.Json;
import dev.millrace.view.SearchOptions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a view's search options are stored. Format 1 had only the first three. */
record StoredSearch(
        @Nullable Double rate,
        Json settings,
        Json mappings,
        @Nullable String language,
        @Nullable String match,
        @Nullable Map<String, Double> weights,
        @Nullable List<List<String>> synonyms) {
    static StoredSearch of(SearchOptions options) {
        Language language = options.language();
        return new StoredSearch(
                options.rate(),
                options.settings(),
                options.mappings(),
                language == null ? null : language.name(),
                options.match().name(),
                options.weights(),
                options.synonyms());
    }

    SearchOptions options() {
        return new SearchOptions(
                rate,
                settings,
                mappings,
                language == null ? null : Language.valueOf(language),
                match == null ? MatchMode.ALL : MatchMode.valueOf(match),
                weights == null ? Map.of() : weights,
                synonyms == null ? List.of() : synonyms);
    }
}

package dev.millrace.server.config;

import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.json.Json;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.View;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;

/** Reads a view's {@code search}. */
final class SearchSetting {
    private SearchSetting() {}

    /** Takes a view whose fields have been declared. */
    static View<Json> declare(View<Json> view, Setting search) {
        if (!search.isMapping()) {
            return search.bool() ? view.searchable() : view;
        }
        Section section = search.section("language", "match", "weights", "synonyms", "rate", "settings", "mappings");
        Double rate =
                section.find("rate").map(value -> value.number().doubleValue()).orElse(null);
        Json settings =
                section.find("settings").map(Setting::json).map(Json::of).orElse(Json.EMPTY_OBJECT);
        Json mappings =
                section.find("mappings").map(Setting::json).map(Json::of).orElse(Json.EMPTY_OBJECT);
        Language language = section.find("language")
                .map(value -> choose(value, Language.values(), Language::id))
                .orElse(null);
        MatchMode match = section.find("match")
                .map(value -> choose(value, MatchMode.values(), MatchMode::id))
                .orElse(MatchMode.ALL);
        var weights = new HashMap<String, Double>();
        section.find("weights")
                .ifPresent(all -> all.members()
                        .forEach((field, weight) ->
                                weights.put(field, weight.number().doubleValue())));
        List<List<String>> synonyms = section.items("synonyms").stream()
                .map(group -> group.items().stream().map(Setting::text).toList())
                .toList();
        return search.blame(() -> {
            var options = new SearchOptions(rate, settings, mappings, language, match, weights, synonyms);
            IndexLayout.check(new Schema(ViewDefinition.of(view).fields()), options);
            return view.searchable(options);
        });
    }

    private static <E> E choose(Setting value, E[] choices, Function<E, String> name) {
        List<String> names = Arrays.stream(choices).map(name).toList();
        return choices[names.indexOf(value.choice(names))];
    }
}

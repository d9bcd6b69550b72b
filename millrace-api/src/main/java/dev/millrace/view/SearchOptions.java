package dev.millrace.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.millrace.failure.Code;
import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a view's search index is made, fed and searched.
 *
 * @param rate the most events a second that the live index takes in, unless throttled otherwise; null for no limit
 * @param settings a JSON object of index settings for Elasticsearch and OpenSearch
 * @param mappings a JSON object of mappings, likewise, laid over those of the declared fields
 * @param language whose stems and stop words are used; null for none
 * @param match the mode of a search that names none
 * @param weights how much a match in a text or keyword field counts; 1 for those that are not named
 * @param synonyms groups of words or phrases that find each other
 */
public record SearchOptions(
        @Nullable Double rate,
        Json settings,
        Json mappings,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Language language,
        MatchMode match,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> weights,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<List<String>> synonyms) {
    public static final SearchOptions DEFAULT = new SearchOptions(null, Json.EMPTY_OBJECT, Json.EMPTY_OBJECT);

    public SearchOptions {
        if (rate != null && !(rate > 0 && Double.isFinite(rate))) {
            throw Code.INVALID_CONFIGURATION.failure("a search rate must be a number above 0");
        }
        if (!settings.isObject() || !mappings.isObject()) {
            throw Code.INVALID_CONFIGURATION.failure("search settings and mappings must be JSON objects");
        }
        if (!weights.values().stream().allMatch(weight -> weight >= 0.001 && weight <= 1_000)) {
            throw Code.INVALID_CONFIGURATION.failure("a field's weight must be a number from 0.001 to 1000");
        }
        if (synonyms.stream().anyMatch(group -> group.size() < 2)) {
            throw Code.INVALID_CONFIGURATION.failure("a group of synonyms needs two or more, such as [tv, television]");
        }
        weights = Collections.unmodifiableMap(new TreeMap<>(weights));
        synonyms = synonyms.stream().<List<String>>map(List::copyOf).toList();
    }

    public SearchOptions(@Nullable Double rate, Json settings, Json mappings) {
        this(rate, settings, mappings, null, MatchMode.ALL, Map.of(), List.of());
    }

    public SearchOptions withRate(double perSecond) {
        return new SearchOptions(perSecond, settings, mappings, language, match, weights, synonyms);
    }

    public SearchOptions withSettings(Json settings) {
        return new SearchOptions(rate, settings, mappings, language, match, weights, synonyms);
    }

    public SearchOptions withMappings(Json mappings) {
        return new SearchOptions(rate, settings, mappings, language, match, weights, synonyms);
    }

    public SearchOptions withLanguage(Language language) {
        return new SearchOptions(rate, settings, mappings, language, match, weights, synonyms);
    }

    public SearchOptions withMatch(MatchMode match) {
        return new SearchOptions(rate, settings, mappings, language, match, weights, synonyms);
    }

    public SearchOptions withWeight(String field, double weight) {
        var more = new TreeMap<>(weights);
        more.put(field, weight);
        return new SearchOptions(rate, settings, mappings, language, match, more, synonyms);
    }

    /** Adds one group of words or phrases that find each other. */
    public SearchOptions withSynonyms(String... group) {
        var more = new ArrayList<>(synonyms);
        more.add(List.of(group));
        return new SearchOptions(rate, settings, mappings, language, match, weights, more);
    }
}

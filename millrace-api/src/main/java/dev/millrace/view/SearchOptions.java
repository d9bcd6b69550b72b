package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * How a view's search index is made and fed.
 *
 * @param rate the most events a second that the live index takes in, unless throttled otherwise; null for no limit
 * @param settings a JSON object of index settings for Elasticsearch and OpenSearch
 * @param mappings a JSON object of mappings, likewise, laid over those of the declared fields
 */
public record SearchOptions(@Nullable Double rate, Json settings, Json mappings) {
    public static final SearchOptions DEFAULT = new SearchOptions(null, Json.EMPTY_OBJECT, Json.EMPTY_OBJECT);

    public SearchOptions {
        if (rate != null && !(rate > 0 && Double.isFinite(rate))) {
            throw Code.INVALID_CONFIGURATION.failure("a search rate must be a number above 0");
        }
        if (!settings.isObject() || !mappings.isObject()) {
            throw Code.INVALID_CONFIGURATION.failure("search settings and mappings must be JSON objects");
        }
    }

    public SearchOptions withRate(double perSecond) {
        return new SearchOptions(perSecond, settings, mappings);
    }

    public SearchOptions withSettings(Json settings) {
        return new SearchOptions(rate, settings, mappings);
    }

    public SearchOptions withMappings(Json mappings) {
        return new SearchOptions(rate, settings, mappings);
    }
}

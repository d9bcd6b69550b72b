package dev.millrace.internal.client;

import dev.millrace.failure.MillraceException;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.QueryParameters;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts queries and searches into requests. Values travel as JSON, never as part of the SQL. */
record Queries(Mapping mapping) {
    ApiCall of(ApiCall call, Query query) {
        return call.with("where", filled(query.condition()))
                .with("parameters", query.parameters().isEmpty() ? null : parameters(query.parameters()))
                .with("order", filled(query.order()))
                .with("limit", query.limit())
                .with("cursor", filled(query.cursor()));
    }

    ApiCall of(ApiCall call, Search search) {
        MatchMode mode = search.mode();
        List<Json> facets = search.facets().entrySet().stream()
                .map(facet -> Json.of(Stream.concat(Stream.of(facet.getKey()), facet.getValue().stream())
                        .toList()))
                .toList();
        return of(call, search.query())
                .with("q", search.text())
                .with("match", mode == null ? null : mode.id())
                .with("offset", search.offset() == 0 ? null : search.offset())
                .withEach("facet", facets)
                .with("facetLimit", facets.isEmpty() ? null : search.facetLimit())
                .with("highlight", search.highlights() ? true : null);
    }

    Json parameters(List<?> parameters) {
        List<Json> written = new ArrayList<>();
        for (Object parameter : QueryParameters.spell(parameters, mapping)) {
            try {
                written.add(Json.of(parameter));
            } catch (MillraceException e) {
                throw QueryParameters.unusable(written.size() + 1);
            }
            if (written.get(written.size() - 1).isObject()) {
                throw QueryParameters.unusable(written.size());
            }
        }
        return Json.of(written);
    }

    /** The server takes an empty parameter as left out, and an empty condition must not find everything. */
    static @Nullable String filled(@Nullable String text) {
        return text != null && text.isEmpty() ? " " : text;
    }
}

package dev.millrace.internal.client;

import dev.millrace.index.FacetCount;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.definition.DocumentTypes;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import dev.millrace.view.DocumentReader;
import dev.millrace.view.DocumentType;
import dev.millrace.view.Live;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a server's view. The server chooses the generation that fits the reader's type, in the step that reads it.
 *
 * @param type the {@link DocumentType} as JSON; null for a reader that takes any documents
 */
record RemoteViewReader<T>(
        Server server,
        Queries queries,
        String view,
        @Nullable Json type,
        Function<Json, T> decoder,
        After freshness) implements ViewReader<T> {
    private static final Instant FIRST_TIME = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59Z");

    @Override
    public ViewReader<T> after(After other) {
        return new RemoteViewReader<>(server, queries, view, type, decoder, other);
    }

    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        return find(Server.after(document(key), freshness));
    }

    @Override
    public DocumentReader<T> asOf(AsOf moment) {
        return key -> find(server.scanning(document(key).with("asOf", spell(moment))));
    }

    @Override
    public Documents<T> query(Query query) {
        return decoded(server.<Documents<Json>>read(
                server.scanning(queries.of(fresh("documents"), query)), Documents.class, Json.class));
    }

    @Override
    public Hits<T> search(Search search) {
        return decoded(server.<Hits<Json>>read(queries.of(fresh("search"), search), Hits.class, Json.class));
    }

    @Override
    public Flow.Publisher<Live<Documents<T>>> live(Query query) {
        return RemoteLiveQuery.publisher(
                server,
                server.scanning(queries.of(route("live"), query)),
                freshness,
                page -> decoded(WireJson.<Documents<Json>>read(page.bytes(), Documents.class, Json.class)));
    }

    @Override
    public Flow.Publisher<Live<Hits<T>>> live(Search search) {
        return RemoteLiveQuery.publisher(
                server,
                queries.of(route("live"), search),
                freshness,
                page -> decoded(WireJson.<Hits<Json>>read(page.bytes(), Hits.class, Json.class)));
    }

    private ApiCall route(String last) {
        return Server.get("views", view, last).with("reader", type);
    }

    private ApiCall fresh(String last) {
        return Server.after(route(last), freshness);
    }

    private ApiCall document(String key) {
        return Server.get("views", view, "documents", Names.checkId("key", key)).with("reader", type);
    }

    private Optional<Versioned<T>> find(ApiCall call) {
        return server.<Versioned<Json>>find(call, Versioned.class, Json.class)
                .map(found -> new Versioned<>(
                        found.key(), found.revision(), found.position(), decode(found.key(), found.document())));
    }

    private Documents<T> decoded(Documents<Json> page) {
        return new Documents<>(
                page.documents().stream()
                        .map(each -> new Keyed<>(each.key(), decode(each.key(), each.document())))
                        .toList(),
                page.cursor(),
                page.problems());
    }

    private Hits<T> decoded(Hits<Json> page) {
        Map<String, List<FacetCount>> facets = new LinkedHashMap<>();
        page.facets()
                .forEach((field, counts) -> facets.put(
                        field,
                        counts.stream()
                                .map(each ->
                                        new FacetCount(each.value(), edge(each.from()), edge(each.to()), each.count()))
                                .toList()));
        return page.mapWithKeys(this::decode).withFacets(Collections.unmodifiableMap(facets), page.truncatedFacets());
    }

    private T decode(String key, Json document) {
        return DocumentTypes.decode(key, document, decoder);
    }

    private static @Nullable Object edge(@Nullable Object json) {
        if (json instanceof String time) {
            return Instant.parse(time);
        }
        return json == null ? null : new BigDecimal(json.toString());
    }

    /** No event lies outside the years that RFC 3339 can spell. */
    private static Object spell(AsOf moment) {
        if (moment instanceof AsOf.AtTime at) {
            return Times.isInRange(at.last()) ? at.last() : at.last().isBefore(FIRST_TIME) ? FIRST_TIME : LAST_TIME;
        }
        return ((AsOf.AtPosition) moment).last();
    }
}

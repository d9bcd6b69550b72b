package dev.millrace.internal.view.read;

import dev.millrace.document.Document;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.definition.DocumentTypes;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.log.Position;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.After;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.DocumentReader;
import dev.millrace.view.Part;
import dev.millrace.view.Revision;
import dev.millrace.view.Versioned;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads a view by key, filter and search. */
public record RoutedReader<T>(ReadRouter reads, String view, ReaderType<T> type, After freshness)
        implements DocumentReader<T> {
    /** A page with its documents as they are stored, and what makes the reader's page of it. */
    public record Undecoded<P>(Object json, Supplier<P> decoder) {
        public P decode() {
            return decoder.get();
        }
    }

    /** What a generation answered, and how its documents become the reader's. */
    public record Decodable<R, T>(R json, Function<Json, T> decoder) {
        Optional<Versioned<T>> versioned(
                String key, Revision revision, Position position, Document.State state, Json body) {
            return switch (state) {
                case PRESENT -> Optional.of(new Versioned<>(key, revision, position, decode(key, body)));
                case DELETED -> Optional.empty();
                case PARKED -> throw new DocumentParkedException(Projection.problemOf(body));
            };
        }

        T decode(String key, Json document) {
            return DocumentTypes.decode(key, document, decoder);
        }
    }

    public RoutedReader<T> after(After freshness) {
        return new RoutedReader<>(reads, view, type, freshness);
    }

    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        Decodable<GridMap.Lookup, T> answer = lookUp(key);
        GridEntry found = answer.json.entry();
        return found == null
                ? Optional.empty()
                : answer.versioned(key, found.revision(), found.position(), found.state(), found.body());
    }

    public DocumentReader<T> asOf(AsOf moment) {
        return new PastReader<>(reads, view, type, moment);
    }

    public Undecoded<Documents<T>> query(Query query) {
        Decodable<GridMap.Answer<Documents<Json>>, T> answer = readerFor(query)
                .run(generation -> QueryPlans.page(
                        generation.outline().schema(),
                        generation.indexDefinition().options(),
                        query));
        Documents<Json> page = answer.json.result().withProblems(answer.json.problems());
        return new Undecoded<>(
                page,
                () -> new Documents<>(
                        page.documents().stream()
                                .map(each -> new Keyed<>(each.key(), answer.decode(each.key(), each.document())))
                                .toList(),
                        page.cursor(),
                        page.problems()));
    }

    public Undecoded<Hits<T>> search(Search search) {
        Decodable<Hits<Json>, T> hits = readerFor(search).read(Part.SEARCH, (live, entry, asked, askStore) -> {
            live.checkSearchable();
            return live.indexAt(entry, asked, askStore)
                    .flatMap(index -> live.censusForIndex().map(census -> {
                        Hits<Json> found = index.search(search);
                        return found.withProblems(found.problems() + census.problems());
                    }));
        });
        return new Undecoded<>(hits.json, () -> hits.json.mapWithKeys(hits::decode));
    }

    public CopyProbe probeFor(Query query) {
        return new CopyProbe(reads, view, readerFor(query).type, Part.GRID);
    }

    public CopyProbe probeFor(Search search) {
        return new CopyProbe(reads, view, readerFor(search).type, Part.SEARCH);
    }

    private RoutedReader<T> readerFor(Query query) {
        return choosing(false, query);
    }

    private RoutedReader<T> readerFor(Search search) {
        return choosing(!search.text().isBlank() || !search.facets().isEmpty(), search.query());
    }

    /** A filter or an order would be applied to documents before their conversion, and so to other values. */
    private RoutedReader<T> choosing(boolean readsFields, Query query) {
        boolean takesAll = !readsFields && query.condition() == null && query.order() == null;
        return takesAll ? this : new RoutedReader<>(reads, view, type.unconverted(), freshness);
    }

    public Decodable<GridMap.Lookup, T> lookUp(String key) {
        Names.checkId("key", key);
        return read(Part.GRID, (live, entry, asked, askStore) -> live.get(key, entry, asked, askStore));
    }

    /** Runs a plan, which is made anew for each generation that is tried, since their fields may differ. */
    public <R> Decodable<GridMap.Answer<R>, T> run(Function<Generation, QueryPlan<R>> planner) {
        return read(
                Part.GRID,
                (live, entry, asked, askStore) -> routerOf(live, entry, planner).run(asked, askStore));
    }

    /** Describes how a statement would run on the live generation just now. */
    public Rows explain(Statement statement) {
        Generation live = reads.entry(view).requireLive();
        Schema schema = live.outline().schema();
        return statement.explain(schema, access(statement.source(), live, statement.plan(schema)));
    }

    /** Says which way a plan would take just now. */
    String access(String name, Generation generation, QueryPlan<?> plan) {
        ViewEntry entry = reads.entry(view);
        return new QueryRouter<>(reads.services(), reads.serving(entry, generation), entry, plan).explain(name);
    }

    private <R> QueryRouter<R> routerOf(
            LiveGeneration live, ViewEntry entry, Function<Generation, QueryPlan<R>> planner) {
        return new QueryRouter<>(reads.services(), live, entry, planner.apply(live.generation()));
    }

    private <R> Decodable<R, T> read(Part part, ReadRouter.Attempt<R> attempt) {
        return reads.read(
                view,
                type,
                freshness,
                part,
                (serving, entry, asked, askStore) -> attempt.read(serving, entry, asked, askStore)
                        .map(json -> new Decodable<>(json, type.decoderOf(serving.generation()))));
    }
}

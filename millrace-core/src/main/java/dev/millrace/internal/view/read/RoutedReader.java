package dev.millrace.internal.view.read;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.After;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.Part;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewReader;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** Reads a view by key, filter and search. */
public record RoutedReader<T>(ReadRouter reads, String view, ReaderType<T> type, After freshness)
        implements ViewReader<T> {
    /** What a generation answered, and how its documents become the reader's. */
    public record Answer<R, T>(R json, Function<Json, T> decoder) {}

    @Override
    public ViewReader<T> after(After freshness) {
        return new RoutedReader<>(reads, view, type, freshness);
    }

    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        Answer<GridMap.Lookup, T> answer = lookUp(key);
        GridEntry found = answer.json.entry();
        if (found == null || found.state() == Document.State.DELETED) {
            return Optional.empty();
        }
        if (found.state() == Document.State.PARKED) {
            throw new DocumentParkedException(Projection.problemOf(found.body()));
        }
        return Optional.of(
                new Versioned<>(key, found.revision(), found.position(), answer.decoder.apply(found.body())));
    }

    @Override
    public Documents<T> query(Query query) {
        Answer<GridMap.Answer<Documents<Json>>, T> answer = run(schema -> QueryPlans.page(schema, query));
        return answer.json
                .result()
                .withProblems(answer.json.census().problems())
                .map(answer.decoder);
    }

    @Override
    public Hits<T> search(String text, Query query) {
        Answer<Hits<Json>, T> hits = read(Part.SEARCH, (live, entry, asked, askStore) -> {
            if (!live.generation().searchable()) {
                throw new MillraceException(
                        Code.INVALID_QUERY,
                        "view " + view + " has no search index; give it one with `search: true` and a higher version");
            }
            return live.indexAt(entry, asked, askStore)
                    .map(index -> index.search(text, query))
                    .map(found -> found.withProblems(
                            found.problems() + live.grid().census().problems()));
        });
        return hits.json.map(hits.decoder);
    }

    public Answer<GridMap.Lookup, T> lookUp(String key) {
        Names.checkId("key", key);
        return read(Part.GRID, (live, entry, asked, askStore) -> live.grid().get(key, live.neededOfGrid(entry, asked)));
    }

    /** Runs a plan, which is made anew for each generation that is tried, since their fields may differ. */
    public <R> Answer<GridMap.Answer<R>, T> run(Function<Schema, QueryPlan<R>> planner) {
        // A view's documents never expire, so any time will do.
        return read(
                Part.GRID,
                (live, entry, asked, askStore) -> live.grid()
                        .run(
                                planner.apply(live.generation().outline().schema()),
                                live.neededOfGrid(entry, asked),
                                Instant.EPOCH));
    }

    private <R> Answer<R, T> read(Part part, ReadRouter.Attempt<R> attempt) {
        return reads.read(
                view,
                type,
                freshness,
                part,
                (serving, entry, asked, askStore) -> attempt.read(serving, entry, asked, askStore)
                        .map(json -> new Answer<>(json, type.decoderOf(serving.generation()))));
    }
}

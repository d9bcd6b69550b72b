package dev.millrace.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.internal.collection.mirror.GridMirror;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import io.micrometer.core.instrument.Counter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers gets and queries from the grid where it can, and otherwise from the store. */
final class CollectionReader {

    private final CollectionDefinition<?> definition;
    private final Schema schema;
    private final GridMirror mirror;
    private final TableScans scans;
    private final InstantSource clock;
    private final Counter misses;

    CollectionReader(
            CollectionDefinition<?> definition,
            GridMirror mirror,
            TableScans scans,
            InstantSource clock,
            Counter misses) {
        this.definition = definition;
        this.schema = new Schema(definition.fields());
        this.mirror = mirror;
        this.scans = scans;
        this.clock = clock;
        this.misses = misses;
    }

    Optional<Entry<Json>> get(String key, boolean fresh) {
        Names.checkId("key", key);
        Optional<GridMap.Lookup> lookup = askGrid(grid -> grid.get(key, Position.START));
        GridEntry held = lookup.map(GridMap.Lookup::entry).orElse(null);
        if (!fresh) {
            if (held != null && held.isVisible(clock.instant())) {
                return Optional.of(new Entry<>(key, held.body(), held.expiresAt(), requireNonNull(held.tag())));
            }
            misses.increment();
        }
        return (lookup.isPresent()
                        ? mirror.readThrough(key, held == null ? null : held.tag())
                        : mirror.store().get(key))
                .filter(stored -> !stored.hasExpired(clock.instant()))
                .map(TypedCollection::entry);
    }

    Documents<Json> query(Query query) {

        GridMap.Answer<Documents<Json>> answer = run(QueryPlans.page(schema, query));
        return answer.result().withProblems(answer.problems());
    }

    Schema schema() {
        return schema;
    }

    <R> GridMap.Answer<R> run(QueryPlan<R> plan) {
        return askWholeGrid(grid -> grid.run(plan, Position.START, clock.instant()))
                .or(() -> scans.run(new CollectionScan(mirror.store(), schema, clock), plan, Position.START))
                .orElseThrow();
    }

    /** Asks the grid, unless it holds only some of the entries by design. */
    private <T> Optional<T> askWholeGrid(Function<GridMap, Optional<T>> question) {
        return definition.cacheSize().isPresent() ? Optional.empty() : askGrid(question);
    }

    private <T> Optional<T> askGrid(Function<GridMap, Optional<T>> question) {
        return mirror.mayBeInGrid() ? GridSpace.askOrMiss(mirror.map(), question) : Optional.empty();
    }

    Rows sql(Statement statement) {

        QueryPlan<Rows> plan = statement.plan(schema);
        if (statement.isExplain()) {
            return statement.explain(schema, access(statement.source(), plan));
        }
        GridMap.Answer<Rows> answer = run(plan);
        return answer.result().withProblems(answer.problems());
    }

    /** Says which way a plan would take just now. */
    String access(String name, QueryPlan<?> plan) {
        return askWholeGrid(grid ->
                        grid.census().map(complete -> Statement.accessInGrid(name, grid.indexesFor(plan.where()))))
                .orElse(Statement.accessByScan(name));
    }

    boolean isInGrid() {
        return askWholeGrid(GridMap::census).isPresent();
    }

    Entries<Json> scan(@Nullable String cursor, int limit) {
        Limits.checkPageItems(limit);
        String next = cursor == null ? null : decode(cursor);
        var stored = new ArrayList<StoredEntry>();
        long bytes = 0;
        do {
            CollectionStore.Slice slice = mirror.store().scan(next, limit - stored.size(), (int)
                    Math.min(ReadMemory.BATCH_BYTES, Limits.PAGE_BYTES - bytes));
            long more = slice.entries().stream()
                    .mapToLong(entry -> entry.document().size())
                    .sum();
            ReadScope.current().memory().add(more);
            bytes += more;
            stored.addAll(slice.entries());
            next = slice.cursor();
        } while (next != null && stored.size() < limit && bytes < Limits.PAGE_BYTES);
        Instant now = clock.instant();
        return new Entries<>(
                stored.stream()
                        .filter(entry -> !entry.hasExpired(now))
                        .map(TypedCollection::entry)
                        .toList(),
                next == null ? null : Base64.getUrlEncoder().withoutPadding().encodeToString(next.getBytes(UTF_8)));
    }

    private static String decode(String cursor) {
        try {
            String text = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
            if (text.indexOf('\0') < 0) {
                return text;
            }
        } catch (IllegalArgumentException notBase64) {
            // Refused below, like any other text that no scan returned.
        }
        throw Code.INVALID_QUERY.failure("that is not a cursor; give one exactly as a scan returned it");
    }
}

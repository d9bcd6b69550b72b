package dev.millrace.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.internal.collection.mirror.FeedLease;
import dev.millrace.internal.collection.mirror.GridMirror;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.internal.plan.Statement;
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
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers gets and queries from the grid, and scans from the store. */
final class CollectionReader {
    private static final Duration WAIT = Duration.ofSeconds(5);
    /** Another member may be loading, and says nothing when it is done. */
    private static final Backoff LOOK_AGAIN = Backoff.ofMillis(25, 25);

    private final CollectionDefinition<?> definition;
    private final Schema schema;
    private final GridMirror mirror;
    private final FeedLease lease;
    private final InstantSource clock;
    private final Counter misses;

    CollectionReader(
            CollectionDefinition<?> definition,
            GridMirror mirror,
            FeedLease lease,
            InstantSource clock,
            Counter misses) {
        this.definition = definition;
        this.schema = new Schema(definition.fields());
        this.mirror = mirror;
        this.lease = lease;
        this.clock = clock;
        this.misses = misses;
    }

    Optional<Entry<Json>> get(String key, boolean fresh) {
        GridEntry held = mirror.map()
                .get(Names.checkId("key", key), Position.START)
                .map(GridMap.Lookup::entry)
                .orElse(null);
        if (!fresh) {
            if (held != null && held.isVisible(clock.instant())) {
                return Optional.of(new Entry<>(key, held.body(), held.expiresAt(), requireNonNull(held.tag())));
            }
            misses.increment();
        }
        return mirror.readThrough(key, held == null ? null : held.tag())
                .filter(stored -> !stored.hasExpired(clock.instant()))
                .map(TypedCollection::entry);
    }

    Documents<Json> query(Query query) {
        checkQueryable();
        GridMap.Answer<Documents<Json>> answer = run(QueryPlans.page(schema, query));
        return answer.result().withProblems(answer.census().problems());
    }

    private <R> GridMap.Answer<R> run(QueryPlan<R> plan) {
        for (var wait = new Wait(WAIT, LOOK_AGAIN); !wait.isOver(); wait.pause()) {
            Optional<GridMap.Answer<R>> answer = mirror.map().run(plan, Position.START, clock.instant());
            if (answer.isPresent()) {
                return answer.get();
            }
            lease.outage().ifPresent(outage -> {
                throw Code.UNAVAILABLE.failure("collection " + definition.name()
                        + " cannot be queried while its change feed is down: " + outage.cause());
            });
        }
        throw Code.NOT_CAUGHT_UP.failure(
                "collection " + definition.name() + " is still loading; try again once it is ready");
    }

    Rows sql(Statement statement) {
        checkQueryable();
        QueryPlan<Rows> plan = statement.plan(schema);
        if (statement.isExplain()) {
            return statement.explain(schema, mirror.map().indexesFor(plan.where()));
        }
        GridMap.Answer<Rows> answer = run(plan);
        return answer.result().withProblems(answer.census().problems());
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

    private void checkQueryable() {
        if (definition.cacheSize().isPresent()) {
            throw Code.INVALID_QUERY.failure("collection " + definition.name() + " keeps only "
                    + definition.cacheSize().getAsInt()
                    + " entries in the grid, so a query could miss some; get by key, or set cache: all");
        }
    }
}

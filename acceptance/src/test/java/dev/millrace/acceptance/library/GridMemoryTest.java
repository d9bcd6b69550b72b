package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import dev.millrace.view.Problem;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views that do not fit in a grid of 4 MiB. Each document takes some 10 kB. */
class GridMemoryTest {

    private static final After CAUGHT_UP = After.HEAD.waitingUpTo(Duration.ofMinutes(2));
    private static final String FILLER = "x".repeat(10_000);

    private final MeterRegistry meters = new SimpleMeterRegistry();

    @TempDir
    Path data;

    private static View<Json> view(String name) {
        return View.of(name, Json.class).streams(name + "-").latest().field(Field.number("n"));
    }

    private Millrace start(View<?>... views) {
        Millrace.Builder builder = Millrace.builder().data(data).memory("4MiB").meters(meters);
        for (View<?> view : views) {
            builder = builder.view(view);
        }
        return builder.start();
    }

    private static Position put(Millrace millrace, String view, int from, int to) {
        List<CompletableFuture<Appended>> appends = IntStream.range(from, to)
                .mapToObj(n -> millrace.log()
                        .appendAsync(
                                view + "-" + n, Expected.any(), NewEvent.of("Set", Map.of("n", n, "filler", FILLER))))
                .toList();
        return appends.stream().map(append -> append.join().position()).reduce(Position.START, Position::max);
    }

    private static void delete(Millrace millrace, String view, int from, int to) {
        IntStream.range(from, to)
                .forEach(n -> millrace.log().append(view + "-" + n, Expected.any(), NewEvent.of("Set", null)));
    }

    private static long count(Millrace millrace, String view) {
        return ((BigDecimal) millrace.sql("SELECT count(*) FROM " + view, List.of(), CAUGHT_UP)
                        .rows()
                        .get(0)
                        .get(0))
                .longValue();
    }

    private static Object way(Millrace millrace, String statement) {
        return millrace.sql("EXPLAIN " + statement).rows().get(0).get(0);
    }

    private static void awaitCached(Millrace millrace, String view, boolean cached) {
        count(millrace, view);
        eventually(() -> assertThat(millrace.control(view).status())
                .returns(true, ViewStatus::loaded)
                .returns(cached, ViewStatus::cached));
    }

    @Test
    void aViewLeavesUnderLoadWithNoFailedOrStaleReadAndReturnsWhenThereIsRoom() {
        try (Millrace millrace = start(view("large"), view("small"))) {
            put(millrace, "small", 0, 20);
            awaitCached(millrace, "large", true);
            var written = new AtomicInteger();
            var writer = CompletableFuture.runAsync(() -> {
                for (int n = 0; n < 600; n += 10) {
                    put(millrace, "large", n, n + 10);
                    written.set(n + 10);
                }
            });
            do {
                int known = written.get();
                ViewReader<Json> fresh = millrace.view("large").after(CAUGHT_UP);
                assertThat(fresh.get("large-" + (known - 1)).isPresent()).isEqualTo(known > 0);
                assertThat(fresh.query(Query.where("n < ?", known).limit(1_000)).documents())
                        .hasSize(known);
                assertThat(count(millrace, "large")).isGreaterThanOrEqualTo(known);
            } while (!writer.isDone());
            writer.join();

            awaitCached(millrace, "large", false);
            assertThat(millrace.control("large").status())
                    .returns(600L, ViewStatus::documents)
                    .returns(null, ViewStatus::error);
            assertThat(millrace.control("small").status().cached()).isTrue();
            eventually(() -> assertThat(meters.get("millrace.view.cached")
                            .tag("view", "large")
                            .gauge()
                            .value())
                    .isZero());
            assertThat(meters.get("millrace.grid.used").gauge().value()).isBetween(200_000.0, 300_000.0);
            assertThat(way(millrace, "SELECT n FROM large")).isEqualTo("scan of large in the document store");
            assertThat(millrace.control("large").verify().differences()).isEmpty();

            delete(millrace, "large", 100, 600);

            awaitCached(millrace, "large", true);
            assertThat(count(millrace, "large")).isEqualTo(100);
            assertThat(way(millrace, "SELECT n FROM large")).isEqualTo("full scan of large");
        }
    }

    @Test
    void aViewWithIndexesGetsASearchIndexForThemWhenItLeaves() {
        try (Millrace millrace = start(
                View.of("large", Json.class).latest().field(Field.number("n").indexed()))) {
            Position written = put(millrace, "large", 0, 500);

            eventually(() -> assertThat(way(millrace, "SELECT n FROM large WHERE n = 7"))
                    .isEqualTo("search index lookup in large"));
            assertThat(millrace.view("large")
                            .after(written)
                            .query(Query.where("n = 7"))
                            .documents())
                    .extracting(Keyed::key)
                    .containsExactly("large-7");
            assertThat(millrace.control("large").status().searchable()).isFalse();
            assertFails(Code.INVALID_QUERY, () -> millrace.view("large").search("x"));

            millrace.control("large").pause(Part.SEARCH);
            millrace.log().append("large-new", Expected.any(), NewEvent.of("Set", Map.of("n", 7)));

            assertThat(way(millrace, "SELECT n FROM large WHERE n = 7"))
                    .isEqualTo("scan of large in the document store");
            assertThat(millrace.view("large")
                            .after(CAUGHT_UP)
                            .query(Query.where("n = 7"))
                            .documents())
                    .hasSize(2);
        }
    }

    @Test
    void aBuildThatDoesNotFitBesideTheLiveGenerationIsMadeWithoutTheGridAndLoadedAfterTheSwitch() {
        try (Millrace millrace = start(view("half").manualSwitch())) {
            put(millrace, "half", 0, 250);
            awaitCached(millrace, "half", true);

            millrace.control("half").rebuild();

            eventually(() -> assertThat(
                            millrace.control("half").status().building().ready())
                    .isTrue());
            assertThat(millrace.control("half").status().cached()).isTrue();

            millrace.control("half").switchOver();

            eventually(() ->
                    assertThat(millrace.control("half").status().generation()).isEqualTo(2));
            assertThat(count(millrace, "half")).isEqualTo(250);
            awaitCached(millrace, "half", true);
        }
    }

    @Test
    void aViewThatMustBeCachedPushesOthersOutAndSaysSoWhenItCannotFit() {
        View<Json> pinned = view("pinned").cache(Cache.ALL);
        try (Millrace millrace = start(pinned, view("other"))) {
            put(millrace, "other", 0, 300);
            awaitCached(millrace, "other", true);

            put(millrace, "pinned", 0, 200);

            awaitCached(millrace, "other", false);
            awaitCached(millrace, "pinned", true);

            put(millrace, "pinned", 200, 500);

            eventually(() -> assertThat(millrace.control("pinned").status().error())
                    .contains("cache: all", "4 MiB", "raise `memory`"));
            assertThat(count(millrace, "pinned")).isEqualTo(500);

            millrace.apply(pinned.version(2));

            eventually(() -> assertThat(
                            millrace.control("pinned").status().building().held())
                    .contains("cache: all", "raise `memory`"));
        }
    }

    @Test
    void aCollectionThatMustBeCachedSaysSoWhenItCannotFit() {
        try (Millrace millrace = start()) {
            DocumentCollection<Json> prices = millrace.collection(
                    CollectionDefinition.of("prices", Json.class).cache(Cache.ALL));
            assertThat(millrace.collectionError("prices")).isEmpty();
            Json large = Json.of(Map.of("filler", FILLER.repeat(10)));
            IntStream.range(0, 50).forEach(n -> prices.put(Put.of("k" + n, large)));

            eventually(() -> assertThat(millrace.collectionError("prices").orElse(""))
                    .contains("cache: all", "4 MiB", "raise `memory`"));
            assertThat(meters.get("millrace.collection.failing").gauge().value())
                    .isOne();
            assertThat(prices.get("k7")).isPresent();
            assertFails(Code.INVALID_INPUT, () -> prices.get(null));
        }
    }

    @Test
    void problemsAreCountedListedAndHoldABuildWithoutTheGrid() {
        View<Json> uncached = view("plain").cache(Cache.NONE);
        try (Millrace millrace = start(uncached)) {
            put(millrace, "plain", 0, 5);
            millrace.log().append("plain-misfit", Expected.any(), NewEvent.of("Set", Map.of("n", "many")));
            millrace.log().append("plain-parked", Expected.any(), NewEvent.of("Set", List.of(1)));

            assertThat(millrace.view("plain")
                            .after(CAUGHT_UP)
                            .query(Query.all())
                            .problems())
                    .isEqualTo(2);
            assertThat(millrace.control("plain").status())
                    .returns(6L, ViewStatus::documents)
                    .returns(2L, ViewStatus::problems);
            assertThat(millrace.control("plain").problems(10))
                    .extracting(Problem::key)
                    .containsExactlyInAnyOrder("plain-misfit", "plain-parked");
            assertFails(Code.DOCUMENT_PARKED, () -> millrace.view("plain").get("plain-parked"));
            assertThat(meters.get("millrace.grid.used").gauge().value()).isZero();

            millrace.apply(uncached.version(2).field(Field.number("filler")));

            eventually(() -> assertThat(
                            millrace.control("plain").status().building().held())
                    .contains("problems"));
            assertThat(millrace.control("plain").buildProblems(10)).hasSize(7);
        }
    }

    @Test
    void pagesFromTheStoreHoldEveryDocumentOnceInOrderOfKey() {
        try (Millrace millrace = start(view("plain").cache(Cache.NONE))) {
            put(millrace, "plain", 0, 700);
            delete(millrace, "plain", 600, 700);
            for (Query query :
                    List.of(Query.all().limit(70), Query.where("n < 400").limit(70))) {
                List<String> keys = new ArrayList<>();
                Documents<Json> page = null;
                do {
                    page = millrace.view("plain")
                            .after(CAUGHT_UP)
                            .query(page == null ? query : query.cursor(page.cursor()));
                    page.documents().forEach(each -> keys.add(each.key()));
                } while (page.cursor() != null);

                assertThat(keys)
                        .isEqualTo(IntStream.range(0, query.condition() == null ? 600 : 400)
                                .mapToObj(n -> "plain-" + n)
                                .sorted()
                                .toList());
            }
            assertThat(way(millrace, "SELECT n FROM plain WHERE __key IN ('plain-1', 'plain-650')"))
                    .isEqualTo("key lookup in the document store of plain");
            assertThat(millrace.sql("SELECT n FROM plain WHERE __key IN ('plain-1', 'plain-650', '') AND n > 0")
                            .rows())
                    .hasToString("[[1]]");
        }
    }
}

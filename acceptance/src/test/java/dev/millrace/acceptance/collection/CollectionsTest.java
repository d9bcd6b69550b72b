package dev.millrace.acceptance.collection;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.view.View;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Collections on one machine, as an application uses them. */
class CollectionsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final CollectionDefinition<Item> ITEMS = Item.ITEMS.ttl(Duration.ofHours(1));

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T12:00:00Z"));

    @TempDir
    Path data;

    @Test
    void aWriteIsSeenByTheNextGetQueryAndStatement() {
        try (Millrace millrace = start(ITEMS)) {
            DocumentCollection<Item> items = millrace.collection(ITEMS);

            Entry<Item> written = items.put("a", Item.of(1));
            items.putAll(List.of(Put.of("b", Item.of(9)), Put.of("c", Item.of(2)), Put.of("b", Item.of(4))));
            items.delete("c");

            assertThat(items.get("a")).contains(written).isEqualTo(items.getFresh("a"));
            assertThat(items.get("c")).isEmpty();
            assertThat(millrace.collection("items").get("b").orElseThrow().document())
                    .isEqualTo(Json.of(Item.of(4)));
            assertThat(Item.matching(items, Query.where("tenant = ? AND n > 1", "t1")))
                    .isEqualTo(Map.of("b", Item.of(4)));
            assertThat(millrace.sql("SELECT tenant, sum(n) FROM Items GROUP BY tenant")
                            .rows())
                    .containsExactly(List.of("t1", new BigDecimal(5)));
            assertThat(millrace.sql("EXPLAIN SELECT n FROM items WHERE tenant = 't1'")
                            .rows()
                            .get(0))
                    .containsExactly("index lookup in items on tenant");

            Entries<Item> first = items.scan(null, 1);
            assertThat(first.entries()).containsExactly(written);
            assertThat(items.scan(first.cursor(), 9).entries())
                    .extracting(Entry::key)
                    .containsExactly("b");
        }
    }

    @Test
    void aConditionThatFailsWritesNothingAndShowsTheCurrentDocument() {
        try (Millrace millrace = start(ITEMS)) {
            DocumentCollection<Item> items = millrace.collection(ITEMS);
            assertRefused(null, () -> items.put(Put.of("a", Item.of(0)), Precondition.present()));
            String first =
                    items.put(Put.of("a", Item.of(1)), Precondition.absent()).etag();
            assertRefused(Item.of(1), () -> items.put(Put.of("a", Item.of(0)), Precondition.absent()));

            String second = items.put(Put.of("a", Item.of(2)), Precondition.etag("other", first))
                    .etag();

            assertRefused(Item.of(2), () -> items.put(Put.of("a", Item.of(0)), Precondition.etag(first)));
            assertRefused(Item.of(2), () -> items.delete("a", Precondition.etag(first)));
            assertRefused(Item.of(2), () -> items.delete("a", Precondition.absent()));
            items.delete("a", Precondition.etag(second));
            assertRefused(null, () -> items.delete("a", Precondition.etag(second)));
            assertThat(Item.inGrid(items)).isEmpty();
        }
    }

    @Test
    void anExpirySurvivesARestartAndANewDefaultTouchesOnlyNewWrites() {
        Entry<Item> early;
        try (Millrace millrace = start(ITEMS)) {
            DocumentCollection<Item> items = millrace.collection(ITEMS);
            early = items.put("early", Item.of(1));
            items.put(Put.of("own", Item.of(2)).ttl(Duration.ofHours(3)));
            items.put(Put.of("forever", Item.of(3)).expiring(Expiry.NEVER));
        }
        try (Millrace millrace = start(ITEMS.ttl(Duration.ofHours(2)))) {
            DocumentCollection<Item> items = millrace.collection(ITEMS);
            assertThat(items.put("late", Item.of(4)).expiresAt())
                    .isEqualTo(now.get().plus(Duration.ofHours(2)));

            now.set(early.expiresAt().minusMillis(1));
            assertThat(items.get("early")).contains(early);

            now.set(early.expiresAt());
            assertThat(items.get("early")).isEmpty();
            assertThat(items.getFresh("early")).isEmpty();
            assertThat(Item.inGrid(items))
                    .containsOnlyKeys("own", "forever", "late")
                    .isEqualTo(Item.inStore(items));
            assertRefused(null, () -> items.put(Put.of("early", Item.of(5)), Precondition.etag(early.etag())));
        }
    }

    @Test
    void badInputIsRefusedAndWritesNothing() {
        Millrace millrace = start(ITEMS);
        DocumentCollection<Json> items = millrace.collection("items");
        Put<Json> good = Put.of("a", Json.EMPTY_OBJECT);
        Put<Json> large = Put.of("b", Json.of(Map.of("text", "x".repeat(3 << 20))));
        try (millrace) {
            assertFails(Code.INVALID_INPUT, () -> items.putAll(List.of(good, Put.of("b", Json.parse("{\"_id\":1}")))))
                    .contains("document 2");
            assertFails(Code.INVALID_INPUT, () -> items.put("a\n", Json.EMPTY_OBJECT));
            assertFails(Code.INVALID_INPUT, () -> items.put(good.ttl(Duration.ZERO)));
            assertFails(Code.INVALID_INPUT, () -> items.putAll(List.of()));
            assertFails(Code.TOO_LARGE, () -> items.putAll(Collections.nCopies(1_001, good)));
            assertFails(Code.TOO_LARGE, () -> items.putAll(List.of(large, large)));
            assertFails(Code.TOO_LARGE, () -> items.put("a", Json.of(Map.of("text", "x".repeat(4 << 20)))));
            assertFails(Code.INVALID_QUERY, () -> items.scan("not a cursor", 1));
            assertFails(Code.NOT_FOUND, () -> millrace.collection("other"));
            assertFails(Code.NOT_FOUND, () -> millrace.view("items")).contains("is a collection");
            assertFails(
                    Code.INVALID_CONFIGURATION,
                    () -> millrace.apply(View.of("ITEMS", Json.class).latest()));
            assertThat(items.scan(null, 9).entries()).isEmpty();
        }
        assertFails(Code.CLOSED, () -> items.get("a"));
    }

    private Millrace start(CollectionDefinition<?> collection) {
        return Millrace.builder()
                .data(data)
                .clock(now::get)
                .collection(collection)
                .start()
                .awaitReady(PATIENCE);
    }

    private static void assertRefused(Item current, Runnable write) {
        assertThatThrownBy(write::run)
                .isInstanceOfSatisfying(
                        PreconditionFailedException.class,
                        e -> assertThat(e.current(Item.class)).isEqualTo(Optional.ofNullable(current)));
    }
}

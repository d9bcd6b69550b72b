package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.StoredEntry;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link DocumentStore} must do with its collections. Extend it, and give an opener. */
public abstract class CollectionsContract extends DocumentStoreFixture {
    @Test
    void entriesComeBackExactlyAfterARestart() {
        Json document = Json.parse("""
                {"z":"\\u0000\uD83D\uDE00","a.b":{"$date":"no date","$ref":1,"_id":[]},"":null,"ok":true,
                 "n":[1,9007199254740993,123456789012345678901234567890,0.1,1.10,19.99,1.0E-7,1E+400,-0.0]}""");
        List<NewEntry> entries = ODD_KEYS.stream()
                .map(key -> new NewEntry(key, document, NOON, NOON.plusMillis(key.length()), UUID.randomUUID()))
                .toList();
        List<String> tags = collection().put(entries);

        closeStores();

        List<StoredEntry> expected = IntStream.range(0, entries.size())
                .mapToObj(i -> new StoredEntry(
                        ODD_KEYS.get(i), document, entries.get(i).expiresAt(), tags.get(i)))
                .toList();
        CollectionStore collection = collection();
        var found = new ArrayList<StoredEntry>();
        collection.get(ODD_KEYS, found::add);
        assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
        for (int pageSize : List.of(1, expected.size() - 1, expected.size(), expected.size() + 1)) {
            assertThat(scanAll(collection, pageSize)).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void namesThatBeginWithADollarAreData() {
        CollectionStore collection = collection();
        Json document = Json.parse("{\"$set\":{\"a\":\"$b\"},\"$schema\":\"$$ROOT\",\"c.d\":1}");

        String inserted = collection.putIf(entry("a", document), null).orElseThrow();
        String replaced = collection.putIf(entry("a", document), inserted).orElseThrow();
        List<String> upserted = collection.put(List.of(entry("b", document)));

        assertThat(collection.get("a")).contains(new StoredEntry("a", document, null, replaced));
        assertThat(collection.get("b")).contains(new StoredEntry("b", document, null, upserted.get(0)));
    }

    @Test
    void aConditionalWriteNeedsTheTagThatTheKeyHolds() {
        CollectionStore collection = collection();
        assertThat(collection.putIf(entry("a"), "no-such-tag")).isEmpty();
        String first = collection.putIf(entry("a"), null).orElseThrow();
        assertThat(collection.putIf(entry("a"), null)).isEmpty();
        String second = collection.putIf(entry("a"), first).orElseThrow();

        assertThat(second).as("the tag after the same document was put again").isNotEqualTo(first);
        assertThat(collection.putIf(entry("a"), first)).isEmpty();
        assertThat(collection.deleteIf("a", first)).isFalse();
        assertThat(collection.deleteIf("a", second)).isTrue();
        assertThat(collection.get("a")).isEmpty();
    }

    @Test
    void ofWritersThatSawTheSameExactlyOneWins() {
        CollectionStore collection = collection();
        for (int round = 0; round < 3; round++) {
            String seen = collection.get("a").map(StoredEntry::tag).orElse(null);

            List<Optional<String>> tags = together(8, writer -> collection.putIf(entry("a"), seen));

            assertThat(tags.stream().flatMap(Optional::stream))
                    .containsExactly(collection.get("a").orElseThrow().tag());
        }
    }

    @Test
    void writersOfOverlappingBatchesDoNotDeadlock() {
        CollectionStore collection = collection();
        together(4, writer -> {
            var keys = new ArrayList<>(keys(50));
            Collections.shuffle(keys, new Random(writer));
            return collection.put(keys.stream().map(DocumentStoreFixture::entry).toList());
        });

        assertThat(scanAll(collection, 100)).hasSize(50);
    }

    @Test
    void theLargestDocumentIsReplacedConditionally() {
        CollectionStore collection = collection();
        Json document = objectOf(Limits.DOCUMENT_BYTES);
        String first = collection.put(List.of(entry("a", document))).get(0);

        String second = collection.putIf(entry("a", document), first).orElseThrow();

        assertThat(collection
                        .get("a")
                        .filter(found -> found.document().equals(document))
                        .map(StoredEntry::tag))
                .contains(second);
    }

    @Test
    void aPageEndsWithTheEntryThatFillsIt() {
        CollectionStore collection = collection();
        collection.put(keys(3).stream().map(key -> entry(key, objectOf(1_000))).toList());

        CollectionStore.Slice first = collection.scan(null, 100, 1_500);

        assertThat(first.entries()).hasSize(2);
        assertThat(collection.scan(first.cursor(), 100, 1_500).entries()).hasSize(1);
    }

    @Test
    void aSweepRemovesOnlyWhatIsStillExpired() {
        CollectionStore collection = collection();
        collection.put(List.of(
                expiring("past", -1),
                expiring("now", 0),
                expiring("soon", 1),
                expiring("renewed", -1),
                entry("never")));
        collection.put(List.of(entry("renewed")));

        assertThat(collection.sweep(NOON, 1)).isEqualTo(1);
        assertThat(collection.sweep(NOON, 10)).isEqualTo(1);
        assertThat(collection.sweep(NOON, 10)).isZero();
        assertThat(scanAll(collection, 10))
                .extracting(StoredEntry::key)
                .containsExactlyInAnyOrder("soon", "renewed", "never");
    }

    @Test
    void theNewestKeysComeFirstAndLeaveOutTheExpired() {
        CollectionStore collection = collection();
        collection.put(Stream.of(2, 4, 1, 3)
                .map(age ->
                        new NewEntry("aged " + age, Json.EMPTY_OBJECT, NOON.minusSeconds(age), null, UUID.randomUUID()))
                .toList());
        collection.put(List.of(expiring("expired", 0)));

        assertThat(collection.newest(3, NOON)).containsExactly("aged 1", "aged 2", "aged 3");
    }

    @Test
    void aFeedBeginsWithLostHistoryAndThenTellsEveryKindOfChange() {
        CollectionStore collection = collection();
        List<String> tags =
                collection.put(List.of(entry("replaced"), entry("deleted if"), entry("deleted"), expiring("swept", 0)));
        var wakes = new AtomicInteger();
        try (ChangeFeed feed = collection.changes(null, wakes::incrementAndGet)) {
            assertThat(feed.poll().historyLost()).isTrue();

            collection.put(List.of(entry("put"), entry("k".repeat(512))));
            collection.putIf(entry("claimed"), null);
            collection.putIf(entry("replaced"), tags.get(0));
            collection.deleteIf("deleted if", tags.get(1));
            collection.delete("deleted");
            collection.sweep(NOON, 10);

            awaitChanges(feed, "put", "k".repeat(512), "claimed", "replaced", "deleted if", "deleted", "swept");
            assertThat(wakes).hasPositiveValue();
        }
    }

    @Test
    void aFeedThatGoesOnFromATokenTellsWhatItMissedOrThatHistoryIsLost() {
        CollectionStore collection = collection();
        String token;
        try (ChangeFeed feed = collection.changes(null, () -> {})) {
            feed.poll();
            collection.put(List.of(entry("heard")));
            token = awaitChanges(feed, "heard");
        }
        collection.put(List.of(entry("missed")));

        try (ChangeFeed feed = collection.changes(token, () -> {})) {
            await().atMost(PATIENCE)
                    .until(
                            feed::poll,
                            changes -> changes.historyLost() || changes.keys().contains("missed"));
        }
    }

    @Test
    void collectionsWithLongAndSimilarNamesStayApart() {
        String stem = "c-_".repeat(15);
        store().collection(stem + "a").put(List.of(entry("k")));

        for (String other : List.of(stem, stem + "b", stem + "abc")) {
            assertThat(scanAll(store().collection(other), 10)).isEmpty();
        }
    }

    @Test
    void aNameInAnotherLetterCaseIsTheSameCollection() {
        store().collection("myThings").put(List.of(entry("a")));
        closeStores();

        CollectionStore respelt = store().collection("MYthings");

        try (ChangeFeed feed = respelt.changes(null, () -> {})) {
            feed.poll();
            respelt.put(List.of(entry("b")));
            awaitChanges(feed, "b");
        }
        assertThat(scanAll(store().collection("mythings"), 10))
                .extracting(StoredEntry::key)
                .containsExactlyInAnyOrder("a", "b");
    }

    private CollectionStore collection() {
        return store().collection("things");
    }

    private static NewEntry expiring(String key, long millisAfterNoon) {
        return new NewEntry(key, Json.EMPTY_OBJECT, NOON, NOON.plusMillis(millisAfterNoon), UUID.randomUUID());
    }

    private static List<StoredEntry> scanAll(CollectionStore collection, int pageSize) {
        var all = new ArrayList<StoredEntry>();
        String cursor = null;
        do {
            CollectionStore.Slice slice = collection.scan(cursor, pageSize, Limits.PAGE_BYTES);
            assertThat(slice.entries()).hasSizeLessThanOrEqualTo(pageSize).noneMatch(all::contains);
            all.addAll(slice.entries());
            cursor = slice.cursor();
        } while (cursor != null);
        return all;
    }
}

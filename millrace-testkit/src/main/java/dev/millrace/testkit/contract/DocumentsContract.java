package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Catalog;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.view.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link DocumentStore} must do with its catalog and tables. Extend it, and give an opener. */
public abstract class DocumentsContract extends DocumentStoreFixture {
    @Test
    void aRecordIsWrittenOnlyAtTheExpectedStamp() {
        Catalog catalog = store().catalog();
        Json value = Json.parse("{\"nul\":\"\\u0000\",\"$a.b\":1.10}");

        assertThat(catalog.compareAndSet("r", 1, Json.NULL)).isFalse();
        assertThat(catalog.compareAndSet("r", Catalog.ABSENT, Json.NULL)).isTrue();
        assertThat(catalog.compareAndSet("r", Catalog.ABSENT, value)).isFalse();
        assertThat(catalog.compareAndSet("r", 1, value)).isTrue();
        assertThat(catalog.compareAndSet("r", 1, Json.NULL)).isFalse();
        assertThat(catalog.get("r")).contains(new Catalog.Stamped(2, value));

        catalog.delete("r");
        catalog.delete("r");
        assertThat(catalog.get("r")).isEmpty();
    }

    @Test
    void ofWritersThatExpectOneStampExactlyOneWins() {
        Catalog catalog = store().catalog();
        for (long stamp : List.of(Catalog.ABSENT, 1L, 2L)) {
            assertThat(together(8, writer -> catalog.compareAndSet("r", stamp, Json.of(writer))))
                    .containsOnlyOnce(true);
        }
    }

    @Test
    void aPrefixIsPlainText() {
        Catalog catalog = store().catalog();
        List<String> names = List.of("a_.1", "a_.2", "ab.1", "a_x1", "A_.1", "b");
        names.forEach(each -> catalog.compareAndSet(each, Catalog.ABSENT, Json.of(each)));

        assertThat(catalog.list("a_."))
                .containsOnlyKeys("a_.1", "a_.2")
                .containsEntry("a_.2", new Catalog.Stamped(1, Json.of("a_.2")));
        assertThat(catalog.list("")).containsOnlyKeys(names);
    }

    @Test
    void documentsComeBackExactlyAfterARestart() {
        Json body = Json.parse("{\"nul\":\"\\u0000\",\"$a.b\":1.10,\"half\":\"\\ud800\",\"n\":1e400,\"\u00e9\":[]}");
        var documents = new ArrayList<>(
                ODD_KEYS.stream().map(key -> document(key, 1, body)).toList());
        documents.add(new Document(
                "\1own", new Revision(Long.MAX_VALUE), Position.END, Document.State.PARKED, Json.of("why"), body));
        documents.add(new Document(
                "gone", new Revision(2), new Position(3, 4), Document.State.DELETED, Json.NULL, Json.of(7)));
        store().table("t").put(documents);
        store().catalog().compareAndSet("checkpoint", Catalog.ABSENT, body);

        closeStores();

        List<String> keys = Stream.concat(documents.stream().map(Document::key), Stream.of("missing"))
                .toList();
        assertThat(get(store().table("t"), keys)).containsExactlyInAnyOrderElementsOf(documents);
        assertThat(scanAll(store().table("t"), PartitionSet.ALL, 1)).containsExactlyInAnyOrderElementsOf(documents);
        assertThat(store().catalog().get("checkpoint")).contains(new Catalog.Stamped(1, body));
    }

    @Test
    void onlyAHigherRevisionReplacesADocumentOrATombstone() {
        DocumentTable table = store().table("t");
        var tombstone =
                new Document("gone", new Revision(5), Position.START, Document.State.DELETED, Json.NULL, Json.NULL);
        table.put(List.of(document("same", 5), document("lower", 5), document("higher", 5), tombstone));

        table.put(List.of(
                document("same", 5, Json.NULL),
                document("lower", 4),
                document("higher", 6),
                document("gone", 4),
                document("new", 1)));
        table.put(List.of());

        assertThat(get(table, List.of("same", "lower", "higher", "gone", "new")))
                .containsExactlyInAnyOrder(
                        document("same", 5),
                        document("lower", 5),
                        document("higher", 6),
                        tombstone,
                        document("new", 1));
        assertThat(get(table, List.of())).isEmpty();
    }

    @Test
    void writersOfOverlappingBatchesNeitherDeadlockNorLoseTheHighestRevision() {
        DocumentTable table = store().table("t");
        together(4, writer -> {
            var keys = new ArrayList<>(keys(60));
            Collections.shuffle(keys, new Random(writer));
            table.put(keys.stream().map(key -> document(key, 1 + writer)).toList());
            return writer;
        });

        assertThat(get(table, keys(60)))
                .hasSize(60)
                .allMatch(document -> document.revision().value() == 4);
    }

    @Test
    void aScanReadsExactlyItsPartitionsInOrderWhateverThePageSize() {
        DocumentTable table = store().table("t");
        List<Document> documents =
                keys(300).stream().map(key -> document(key, 1)).toList();
        table.put(documents);
        PartitionSet some = PartitionSet.where(partition -> partition % 32 < 5 || partition > 250);
        List<Document> expected = documents.stream()
                .filter(document -> some.contains(document.partition()))
                .toList();

        for (int pageSize : List.of(7, expected.size(), 4096)) {
            assertThat(scanAll(table, some, pageSize))
                    .containsExactlyInAnyOrderElementsOf(expected)
                    .isSortedAccordingTo(Comparator.comparingInt(Document::partition));
        }
        assertThat(scanAll(table, PartitionSet.NONE, 10)).isEmpty();
    }

    @Test
    void aScanOfOnePartitionFollowsAnyKeyInTheOrderOfCodePoints() {
        DocumentTable table = store().table("t");
        // In UTF-16 the last two would change places.
        List<String> stems = List.of("\1", "A", "a", "a ", "\u00e9", "\uff5e", "\ud83d\ude00");
        for (int partition : List.of(0, 1, Partitions.COUNT - 1)) {
            List<Document> documents = stems.stream()
                    .flatMap(stem -> Stream.iterate(0, number -> number + 1)
                            .map(number -> stem + number)
                            .filter(key -> Partitions.of(key) == partition)
                            .limit(4))
                    .sorted(ValueOrder::compare)
                    .map(key -> key.startsWith("A")
                            ? new Document(
                                    key, new Revision(1), Position.START, Document.State.DELETED, Json.NULL, Json.NULL)
                            : document(key, 1))
                    .toList();
            table.put(documents);
        }
        for (int partition : List.of(0, Partitions.COUNT - 1)) {
            List<Document> all = table.scan(partition, "", 100, Limits.PAGE_BYTES);
            assertThat(all)
                    .hasSize(28)
                    .allMatch(document -> document.partition() == partition)
                    .isSortedAccordingTo(Comparator.comparing(Document::key, ValueOrder::compare));
            for (String after : Stream.concat(
                            stems.stream(),
                            Stream.of(all.get(9).key(), all.get(27).key()))
                    .toList()) {
                assertThat(table.scan(partition, after, 6, Limits.PAGE_BYTES))
                        .containsExactlyElementsOf(all.stream()
                                .filter(document -> ValueOrder.compare(document.key(), after) > 0)
                                .limit(6)
                                .toList());
            }
            assertThat(table.scan(partition, "", 100, 1)).containsExactly(all.get(0));
        }
        assertThat(table.scan(2, "", 100, Limits.PAGE_BYTES)).isEmpty();
    }

    @Test
    void theLargestDocumentsAreKept() {
        DocumentTable table = store().table("t");
        Json body = objectOf(Limits.DOCUMENT_BYTES);
        keys(3).forEach(key -> table.put(List.of(document(key, 1, body))));

        assertThat(get(table, keys(9)).stream()
                        .filter(found -> found.body().equals(body))
                        .map(Document::key))
                .containsExactlyInAnyOrderElementsOf(keys(3));
    }

    @Test
    void aPageEndsWithTheDocumentThatFillsIt() {
        DocumentTable table = store().table("t");
        table.put(keys(5).stream().map(key -> document(key, 1, objectOf(1_000))).toList());

        assertThat(table.scan(PartitionSet.ALL, null, 100, 1)).hasSize(1);
        assertThat(table.scan(PartitionSet.ALL, null, 100, 1_500)).hasSizeBetween(1, 2);
    }

    @Test
    void aReceiverMayCallTheStore() {
        DocumentTable table = store().table("t");
        table.put(List.of(document("a", 1), document("b", 1)));

        table.get(List.of("a", "b"), found -> table.put(List.of(document(found.key(), 2))));

        assertThat(get(table, List.of("a", "b"))).containsExactlyInAnyOrder(document("a", 2), document("b", 2));
    }

    @Test
    void aRepairReplacesOnlyWhatItSaw() {
        DocumentTable table = store().table("t");

        assertThat(table.replace("a", null, null)).isTrue();
        assertThat(table.replace("a", new Revision(1), document("a", 9))).isFalse();
        assertThat(table.replace("a", null, document("a", 9))).isTrue();
        assertThat(table.replace("a", null, document("a", 10))).isFalse();
        assertThat(table.replace("a", null, null)).isFalse();
        assertThat(table.replace("a", new Revision(9), document("a", 3))).isTrue();
        assertThat(table.replace("a", new Revision(9), null)).isFalse();
        assertThat(get(table, List.of("a"))).containsExactly(document("a", 3));
        assertThat(table.replace("a", new Revision(3), null)).isTrue();
        assertThat(get(table, List.of("a"))).isEmpty();
    }

    @Test
    void tablesWithLongAndSimilarNamesStayApartAndAreDroppedAlone() {
        String stem = "v-_".repeat(25);
        List<String> names = List.of(stem + ".1", stem + ".10", stem + ".1.xy");
        names.forEach(each -> store().table(each).put(List.of(document("a", each.length()))));
        assertThat(store().tables()).containsExactlyInAnyOrderElementsOf(names);

        store().drop(names.get(0));
        store().drop("never-made");

        assertThat(store().tables()).containsExactlyInAnyOrderElementsOf(names.subList(1, 3));
        assertThat(scanAll(store().table(names.get(0)), PartitionSet.ALL, 10)).isEmpty();
        assertThat(scanAll(store().table(names.get(1)), PartitionSet.ALL, 10))
                .containsExactly(document("a", names.get(1).length()));
    }

    @Test
    void aLateWriteToADroppedTableFailsOrMakesItAppearAgain() {
        DocumentTable table = store().table("t");
        table.put(List.of(document("a", 1)));
        store().drop("t");
        try {
            table.put(List.of(document("a", 2)));
            assertThat(store().tables()).containsExactly("t");
        } catch (MillraceException refused) {
            assertThat(store().tables()).isEmpty();
        }
    }

    private static List<Document> scanAll(DocumentTable table, PartitionSet partitions, int pageSize) {
        var all = new ArrayList<Document>();
        List<Document> page = table.scan(partitions, null, pageSize, Limits.PAGE_BYTES);
        while (!page.isEmpty()) {
            assertThat(page).hasSizeLessThanOrEqualTo(pageSize).noneMatch(all::contains);
            all.addAll(page);
            page = table.scan(partitions, page.get(page.size() - 1).key(), pageSize, Limits.PAGE_BYTES);
        }
        return all;
    }
}

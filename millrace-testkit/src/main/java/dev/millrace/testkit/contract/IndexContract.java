package dev.millrace.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.Document.State;
import dev.millrace.failure.Code;
import dev.millrace.index.Hits;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link SearchStore} must do. Extend it, and give the store's opener. */
public abstract class IndexContract extends IndexHistoryContract {
    @Test
    final void onlyAHigherRevisionIsTaken() {
        SearchIndex index = indexOf(SCHEMA, List.of(present("a", 5, "{'note':'fifth'}")));

        write(index, present("a", 4, "{'note':'fourth'}"), present("b", 1, "{'note':'first'}"));
        write(index, present("a", 5, "{'note':'again'}"));
        assertThat(found(index, "fifth") + found(index, "first")).isEqualTo("ab");

        write(index, present("a", 6, "{'note':'sixth'}"));
        assertThat(found(index, "sixth") + found(index, "fifth")).isEqualTo("a");
    }

    @Test
    final void aWriteThatRefreshesShowsTheEarlierWritesToo() {
        SearchIndex index = indexOf();

        index.write(List.of(present("a", 1, "{}")));
        index.writeAndRefresh(List.of(present("b", 2, "{}")));
        assertThat(keys(index, "", Query.all())).containsExactly("a", "b");

        index.write(List.of(present("c", 1, "{}")));
        index.writeAndRefresh(List.of(present("b", 1, "{}")));
        assertThat(keys(index, "", Query.all())).containsExactly("a", "b", "c");

        index.write(List.of(present("d", 1, "{}")));
        index.writeAndRefresh(List.of());
        assertThat(keys(index, "", Query.all())).containsExactly("a", "b", "c", "d");
    }

    @Test
    final void aLateWriteDoesNotBringBackWhatIsDeletedOrParked() {
        SearchIndex index = indexOf("{'note':'kettle'}", "{'note':'kettle'}");

        write(index, document("a", 3, State.DELETED, Json.NULL), document("b", 3, State.PARKED, Json.of("kettle")));
        write(index, present("a", 2, "{'note':'kettle'}"), present("b", 2, "{'note':'kettle'}"));
        assertThat(found(index, "")).isEmpty();
        assertThat(keys(index, "", Query.where("note IS NULL"))).isEmpty();

        write(index, present("a", 4, "{'note':'kettle'}"));
        assertThat(found(index, "kettle")).isEqualTo("a");
    }

    @Test
    final void racingWritersLeaveTheHighestRevision() {
        SearchIndex index = indexOf();

        IntStream.rangeClosed(1, 12)
                .mapToObj(revision -> CompletableFuture.runAsync(
                        () -> index.write(List.of(present("a", revision, "{'size':" + revision + "}"))),
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        index.refresh();

        assertThat(found(index, "") + found(index, "size:12")).isEqualTo("aa");
    }

    @Test
    final void anyDocumentIsIndexedAndComesBackExactly() {
        List<String> members = List.of(
                "'size':9007199254740993,'x':[1.10,-0.0,1E+400,0.1234567890123456789012345678901234567890]",
                "'x':" + "7".repeat(1_500) + ",'y':[1e99999999999]",
                "'a.b':1,'a':2,'$ref':{'$date':1},'.':1,'a..b':1,'b.':1",
                "'':1,' ':2,'owner':{'':3,'name':'ada'},'x':{'':{'.':4}}",
                "'_id':'z','_source':{},'_index':1,'_routing':'r','_version':9,'_seq_no':1,'_id.x':1,'_doc_count':0",
                "'_millrace':{'state':'deleted','document':'{}'},'_millrace.key':'z'",
                "'x':{'y':1},'owner':'text','tag':{'y':1},'size':{'y':1},'at':[{}],'open':[1,'TRUE',''],'tag.y':1",
                "'x':'text','owner.name':'bo','size':['many',true,''],'at':['soon',false,1e30,''],'open':'maybe'",
                "'tag':'a\\u0000b \\ud800 \\n\\u2028😀','a\\u0000b':null,'size':'NaN'",
                "'x':1,'x':2,'y':{'z':1,'z':2}",
                "'" + "n".repeat(60_000) + "':1,'tag':'" + "k".repeat(60_000) + "'",
                "'x':" + "{'x':".repeat(98) + "1" + "}".repeat(98));
        List<Document> documents = IntStream.range(0, members.size())
                .mapToObj(number -> present("k" + (10 + number), 1, "{" + members.get(number) + ",'note':'kettle'}"))
                .toList();
        SearchIndex index = indexOf(SCHEMA, documents);

        Hits<Json> hits = index.search("kettle", Query.all().orderBy("__key"));

        assertThat(index.rejections(100)).isEmpty();
        assertThat(hits.problems() + index.countRejections()).isZero();
        assertThat(hits.hits())
                .extracting(Hits.Hit::document)
                .isEqualTo(documents.stream().map(Document::body).toList());
        assertThat(copies(index, PartitionSet.ALL).values())
                .containsExactlyInAnyOrderElementsOf(
                        documents.stream().map(IndexContract::copy).toList());
    }

    @Test
    final void keysStayDistinct() {
        List<String> keys = List.of(
                "a",
                "A",
                "a ",
                "a/b#c@d%e+f?g",
                "\u00e9",
                "e\u0301",
                "😀",
                "\"\\",
                "_all",
                "*",
                "007",
                "7",
                "AAAA",
                "é".repeat(256));
        SearchIndex index =
                indexOf(SCHEMA, keys.stream().map(key -> present(key, 1, "{}")).toList());

        assertThat(keys(index, "", Query.all().limit(3)))
                .isEqualTo(keys.stream().sorted(ValueOrder::compare).toList());

        copies(index, PartitionSet.ALL)
                .forEach((key, seen) -> index.repair(key, seen.revision(), present(key, 1, "{'size':1}")));
        index.refresh();
        assertThat(keys(index, "size:1", Query.all())).hasSameSizeAs(keys);
    }

    @Test
    final void aScanGivesAllThatItsPartitionsHold() {
        List<Document> documents = IntStream.range(0, 100)
                .mapToObj(key -> key % 3 == 0
                        ? document("k" + key, 2, State.DELETED, Json.NULL)
                        : present("k" + key, 2, "{'x':1}"))
                .toList();
        SearchIndex index = indexOf(SCHEMA, List.of(present("k0", 1, "{}"), present("k1", 1, "{}")));
        write(index, documents.toArray(Document[]::new));

        for (PartitionSet partitions :
                List.of(PartitionSet.ALL, PartitionSet.where(p -> p % 2 == 0), PartitionSet.NONE)) {
            assertThat(copies(index, partitions).values())
                    .containsExactlyInAnyOrderElementsOf(documents.stream()
                            .filter(document -> partitions.contains(document.partition()))
                            .map(IndexContract::copy)
                            .toList());
        }
    }

    @Test
    final void aRepairReplacesWhatItSawAndNothingNewer() {
        SearchIndex index = indexOf("{'note':'wrong'}", "{'note':'wrong'}");
        Map<String, IndexedDocument> seen = copies(index, PartitionSet.ALL);
        write(index, present("b", 2, "{'note':'newer'}"), present("d", 2, "{'note':'newer'}"));

        for (String key : List.of("a", "b", "c", "d")) {
            assertThat(index.repair(
                            key,
                            seen.containsKey(key) ? seen.get(key).revision() : null,
                            present(key, 1, "{'note':'right'}")))
                    .isTrue();
        }
        index.refresh();
        assertThat(found(index, "right") + " " + found(index, "newer")).isEqualTo("ac bd");
        assertThat(copies(index, PartitionSet.ALL).get("a")).isEqualTo(copy(present("a", 1, "{'note':'right'}")));

        write(index, present("a", 2, "{'note':'next'}"), present("c", 2, "{'note':'next'}"));
        assertThat(found(index, "next")).isEqualTo("ac");
    }

    @Test
    final void aRepairThatClaimsToLowerARevisionLetsTheNextOneIn() {
        SearchIndex index =
                indexOf(SCHEMA, List.of(present("a", 9, "{'note':'wrong'}"), present("b", 9, "{'note':'wrong'}")));
        Map<String, IndexedDocument> seen = copies(index, PartitionSet.ALL);

        String mended = (index.repair("a", requireNonNull(seen.get("a")).revision(), present("a", 1, "{}")) ? "a" : "")
                + (index.repair("b", requireNonNull(seen.get("b")).revision(), null) ? "b" : "");
        write(index, present("a", 2, "{'note':'next'}"), present("b", 1, "{'note':'next'}"));

        assertThat(found(index, "next")).isEqualTo(mended);
    }

    @Test
    final void anIndexKeepsItsIdentityAndDocumentsUntilItIsDropped() {
        String identity = store.create(NAME, definition(SCHEMA));
        store.index(NAME, definition(SCHEMA)).write(List.of(present("a", 1, "{}")));
        String other = store.create("things.10", definition(SCHEMA));
        store.close();
        store = opener().open(deployment);

        assertThat(store.create(NAME, definition(SCHEMA))).isEqualTo(identity);
        assertThat(found(indexOf(), "")).isEqualTo("a");

        store.drop(NAME);
        store.drop(NAME);
        assertThat(store.identities()).isEqualTo(Map.of("things.10", other));
        assertThat(store.create(NAME, definition(SCHEMA))).isNotEqualTo(identity);
        assertThat(found(indexOf(), "")).isEmpty();
    }

    @Test
    final void racingCreatorsGetOneIndex() {
        List<CompletableFuture<String>> creators = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> store.create(NAME, definition(SCHEMA)), work -> new Thread(work).start()))
                .limit(4)
                .toList();

        assertThat(creators.stream().map(CompletableFuture::join).distinct().toList())
                .containsExactly(store.identities().get(NAME));
    }

    @Test
    final void aMissingIndexFailsEveryCallAndIsNotCreatedByOne() {
        SearchIndex index = indexOf("{}");
        store.drop(NAME);

        assertFails(Code.INDEX_MISSING, () -> index.write(List.of(present("a", 2, "{}"))));
        assertFails(Code.INDEX_MISSING, () -> index.repair("a", null, present("a", 2, "{}")));
        assertFails(Code.INDEX_MISSING, index::history);
        assertFails(Code.INDEX_MISSING, () -> index.writeHistory(null, Json.EMPTY_OBJECT));
        assertFails(Code.INDEX_MISSING, index::refresh);
        assertFails(Code.INDEX_MISSING, () -> index.search("", Query.all()));
        assertFails(Code.INDEX_MISSING, index::countRejections);
        assertFails(Code.INDEX_MISSING, () -> index.rejections(1));
        assertFails(Code.INDEX_MISSING, () -> copies(index, PartitionSet.ALL));
        assertThat(store.identities()).isEmpty();
    }

    private static IndexedDocument copy(Document document) {
        return new IndexedDocument(document.key(), document.revision(), document.body(), false, false);
    }
}

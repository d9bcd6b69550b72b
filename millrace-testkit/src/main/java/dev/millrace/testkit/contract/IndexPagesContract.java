package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.SearchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link IndexContract} that is about offsets, and about pages by relevance. */
abstract class IndexPagesContract extends IndexFacetsContract {
    @Test
    final void anOffsetLeavesOutTheFirstHitsOfAnyOrder() {
        String start = "x".repeat(9_000);
        List<Document> documents = IntStream.range(0, 12)
                .mapToObj(key -> present(
                        "k" + key,
                        1,
                        Json.of(Map.of(
                                "note",
                                "kettle" + " cup".repeat(key % 4),
                                "tag",
                                start + (12 - key),
                                "size",
                                key % 3))))
                .toList();
        SearchIndex index = indexOf(SCHEMA, documents);
        Search kettles = Search.all("kettle");

        for (Search search : List.of(
                kettles,
                kettles.orderBy("size desc"),
                kettles.orderBy("tag"),
                kettles.where("tag <> ?", start + 3),
                Search.best("ketle teapot"))) {
            List<String> all = keys(index, search);
            for (int offset : List.of(1, 7, 20)) {
                Search page = search.offset(offset).limit(3);
                Hits<Json> first = index.search(page);
                List<String> rest = all.subList(Math.min(offset, all.size()), all.size());

                assertThat(first.total()).isEqualTo(all.size());
                assertThat(keysOf(first)).isEqualTo(rest.stream().limit(3).toList());
                if (!rest.isEmpty()) {
                    assertThat(keysOf(index.search(page.cursor(first.cursor()))))
                            .isEqualTo(rest.stream().skip(3).limit(3).toList());
                }
            }
        }
    }

    @Test
    final void pagesByRelevanceGiveEachHitOnceWhateverIsWrittenBetweenThem() {
        SearchIndex index = indexOf(SCHEMA, kettles(40));
        var keys = new ArrayList<String>();
        Search search = Search.any("kettle cup").limit(7);
        for (int number = 0; ; number++) {
            Hits<Json> page = index.search(search);
            assertThat(page.shifted()).isFalse();
            keys.addAll(keysOf(page));
            if (page.cursor() == null) {
                break;
            }
            search = search.cursor(page.cursor());
            write(
                    index,
                    document(keys.get(keys.size() - 1), 9, Document.State.DELETED, Json.NULL),
                    note(keys.get(keys.size() - 2), 9, "kettle" + " sunk".repeat(50)),
                    note("new" + number, 1, "kettle kettle cup cup"));
        }

        assertThat(keys)
                .doesNotHaveDuplicates()
                .containsAll(kettles(40).stream().map(Document::key).toList())
                .contains("new0", "new3");
    }

    @Test
    final void aPageSaysSoIfHitsOfLongAgoHaveMoved() {
        SearchIndex index = indexOf(SCHEMA, kettles(330));
        Search search = Search.all("kettle").limit(300);
        Hits<Json> first = index.search(search);
        Search next = search.cursor(first.cursor());
        List<String> rest = keysOf(index.search(next));

        write(index, document(keysOf(first).get(0), 2, Document.State.DELETED, Json.NULL));

        assertThat(index.search(next).shifted()).isTrue();
        assertThat(keysOf(index.search(next))).hasSize(30).isEqualTo(rest);
    }

    @Test
    final void deepPagesByRelevanceSaySoIfAnythingHasMoved() {
        SearchIndex index = indexOf(SCHEMA, kettles(4_200));
        Search search = Search.all("kettle").limit(Limits.PAGE_ITEMS);
        Search next = search.cursor(index.search(search).cursor());
        Hits<Json> second = index.search(next);
        assertThat(second.shifted()).isFalse();
        assertThat(keysOf(index.search(search.offset(4_100))))
                .isEqualTo(keysOf(second).subList(4, 104));

        write(index, note("another", 1, "kettle"));

        assertThat(index.search(next).shifted()).isTrue();
        assertThat(keysOf(index.search(next))).containsAll(keysOf(second));
    }

    @Test
    final void laterPagesLookForWhatTheFirstDid() {
        SearchIndex index = indexOfNotes(SearchOptions.DEFAULT, "kettle", "kettle", "cup");
        Search search = Search.best("ketle cup").limit(1);
        String cursor = index.search(search).cursor();

        write(index, note("d", 1, "ketle cup"));

        Hits<Json> rest = index.search(search.cursor(cursor).limit(10));
        assertThat(keysOf(rest)).containsExactly("d", "a", "b");
        assertThat(rest.relaxed()).isTrue();
        assertFails(Code.INVALID_QUERY, () -> index.search(Search.best("cup").cursor(cursor)));
    }

    private static List<Document> kettles(int count) {
        return IntStream.range(0, count)
                .mapToObj(key -> note("k" + key, 1, "kettle" + " cup".repeat(key % 5)))
                .toList();
    }

    private static List<String> keysOf(Hits<Json> page) {
        return page.hits().stream().map(Hits.Hit::key).toList();
    }
}

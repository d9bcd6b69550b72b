package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.index.FacetCount;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.SearchIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link IndexContract} that is about conditions, orders and pages. */
abstract class IndexQueryContract extends IndexPagesContract {
    @Test
    final void conditionsAndOrdersAgreeWithTheGrid() {
        long seed = Long.getLong("millrace.seed", System.nanoTime());
        System.out.println("-Dmillrace.seed=" + seed);
        var searches = new RandomSearches(seed, SCHEMA);
        List<Document> documents =
                IntStream.range(0, 60).mapToObj(searches::document).toList();
        SearchIndex index = indexOf(SCHEMA, documents.subList(0, 30));
        write(index, documents.subList(30, 60).toArray(Document[]::new));

        for (int round = 0; round < (Boolean.getBoolean("millrace.long") ? 1_000 : 60); round++) {
            Query query = searches.query();
            assertThat(keys(index, "", query))
                    .as("seed %d: %s ORDER BY %s", seed, query.condition(), query.order())
                    .isEqualTo(searches.answer(documents, query));
        }
    }

    @Test
    final void theLastDigitAndTheLastNanosecondCount() {
        String digits = "1234567890".repeat(4);
        SearchIndex index = indexOf(
                "{'size':0." + digits + "2,'at':'2024-01-01T00:00:00.000000002Z'}",
                "{'size':0." + digits + "1,'at':'2024-01-01T00:00:00.000000001Z'}",
                "{}");

        assertThat(keys(index, "", Query.where("size > 0." + digits + "1"))).containsExactly("a");
        assertThat(keys(index, "", Query.all().orderBy("at").limit(1))).containsExactly("b", "a", "c");
        assertThat(keys(index, "", Query.all().orderBy("size desc").limit(1))).containsExactly("c", "a", "b");
    }

    @Test
    final void textsLongerThanATermAreComparedToTheirEnd() {
        String start = "{'note':'kettle " + "😀".repeat(10_000);
        SearchIndex index =
                indexOf(start + " z'}", start + " y'}", start + " x'}", "{'note':'kettle z'}", "{'note':'l'}");

        assertThat(keys(index, "", Query.all().orderBy("note").limit(1))).containsExactly("d", "c", "b", "a", "e");
        assertThat(keys(index, "kettle", Query.where("note LIKE '%z'").orderBy("note")))
                .containsExactly("d", "a");
        assertThat(keys(index, "", Query.where("note = ?", start.substring(9) + " y")))
                .containsExactly("b");
        assertThat(found(index, "x")).isEqualTo("c");
    }

    @Test
    final void aSecondSortKeyWaitsForTheEndOfALongText() {
        String start = "{'note':'" + "x".repeat(10_000);
        SearchIndex index = indexOf(
                start + "b','size':1}", start + "a','size':2}", start + "a'}", start + "a','size':3}", "{'size':9}");

        assertThat(keys(
                        index,
                        "",
                        Query.all()
                                .orderBy("note nulls first, size desc nulls last")
                                .limit(1)))
                .containsExactly("e", "d", "b", "c", "a");
        assertThat(keys(index, "", Query.all().orderBy("note, size").limit(1)))
                .containsExactly("b", "d", "c", "a", "e");
        assertThat(keys(index, "", Query.all().orderBy("note, __key desc").limit(1)))
                .containsExactly("d", "c", "b", "a", "e");
    }

    @Test
    final void aConditionMayBeLargerThanAnIndexTakes() {
        SearchIndex index = indexOf("{'size':1}", "{'size':2}", "{'size':10000}");
        var wide = new StringJoiner(" OR ");
        IntStream.range(2, 150).forEach(size -> wide.add("(size > " + (size - 1) + " AND size < " + (size + 1) + ")"));

        assertThat(keys(index, "", Query.where(wide.toString()))).containsExactly("b");
        assertThat(keys(
                        index,
                        "",
                        Query.where(
                                "size IN (?)",
                                IntStream.rangeClosed(2, 10_000).boxed().toList())))
                .containsExactly("b", "c");
    }

    @Test
    final void totalsAndCursorsGoPastTenThousand() {
        List<Document> documents = IntStream.range(10_000, 20_050)
                .mapToObj(key -> present("k" + key, 1, "{'tag':'x'}"))
                .toList();
        SearchIndex index = indexOf(SCHEMA, documents);

        assertThat(keys(index, "x", Query.all().limit(Limits.PAGE_ITEMS)))
                .isEqualTo(documents.stream().map(Document::key).toList());
        assertThat(copies(index, PartitionSet.ALL)).hasSameSizeAs(documents);
    }

    @Test
    final void aPageOfLargeDocumentsIsCutShort() {
        String[] bodies = new String[6];
        Arrays.fill(bodies, "{'filler':'" + "x".repeat(Limits.DOCUMENT_BYTES - 13) + "'}");
        SearchIndex index = indexOf(bodies);

        Hits<Json> first = index.search("", Query.all());
        Hits<Json> second = index.search("", Query.all().cursor(first.cursor()));

        assertThat(first.hits()).extracting(Hits.Hit::key).containsExactly("a", "b", "c", "d");
        assertThat(second.hits()).extracting(Hits.Hit::key).containsExactly("e", "f");
        assertThat(second.total()).isEqualTo(6);
        assertThat(second.cursor()).isNull();
    }

    @Test
    final void anUnknownFieldOrAForeignCursorIsRefused() {
        SearchIndex index = indexOf("{'size':1}", "{'size':2}");
        String cursor = index.search("", Query.all().orderBy("size").limit(1)).cursor();

        assertFails(Code.INVALID_QUERY, () -> index.search("", Query.where("weight = 1")));
        assertFails(Code.INVALID_QUERY, () -> index.search("", Query.all().orderBy("weight")));
        assertFails(Code.INVALID_QUERY, () -> index.search("", Query.all().cursor(cursor)));
        assertFails(Code.INVALID_QUERY, () -> index.search("", Query.all().cursor("nonsense")));
    }

    @Test
    final void stringsAroundTheLengthOfATermKeepTheirOrder() {
        String start = "x".repeat(IndexLayout.TERM_LENGTH - 1);
        List<String> values = List.of(
                "a\\ud800",
                start,
                start + "a",
                start + "aa",
                start + "\\ue000",
                start + "😀",
                start + "😀a",
                "😀".repeat(5_000),
                "😀".repeat(5_001));
        SearchIndex index = indexOf(values.stream()
                .map(value -> "{'tag':'%s','note':'%<s'}".formatted(value))
                .toArray(String[]::new));

        for (String field : List.of("tag", "note")) {
            assertThat(ranked(index, Search.of("").orderBy(field).limit(2))).isEqualTo("abcdefghi");
            assertThat(ranked(index, Search.of("").orderBy(field + " desc").limit(2)))
                    .isEqualTo("ihgfedcba");
            assertThat(found(
                            index,
                            Search.of("").where(field + " IN (?, ?, ?)", "a\uFFFD", start + "a", "😀".repeat(5_000))))
                    .isEqualTo("ach");
        }
        assertThat(index.search(Search.of("").where("tag < 'b'").facet("tag")).facets())
                .isEqualTo(Map.of("tag", List.of(FacetCount.of("a\uFFFD", 1))));
    }
}

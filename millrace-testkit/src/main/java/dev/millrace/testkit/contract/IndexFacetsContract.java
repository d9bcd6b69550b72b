package dev.millrace.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.index.FacetCount;
import dev.millrace.index.Highlight;
import dev.millrace.index.Highlight.Mark;
import dev.millrace.index.Hits;
import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.internal.search.SearchRunner;
import dev.millrace.json.Json;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexEntry;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.TextMatcher;
import dev.millrace.spi.search.TextQuery;
import dev.millrace.view.SearchOptions;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link IndexContract} that is about facets and highlights. */
abstract class IndexFacetsContract extends IndexModesContract {
    @Test
    final void facetsCountEachHitOfEveryPageOnce() {
        SearchIndex index = indexOf(
                "{'note':'kettle','tag':['b','a','b'],'open':true,'size':[1,2],'at':'2024-01-01'}",
                "{'note':'kettle','tag':'b','open':'TRUE','size':9.99999999999999999999,'at':'2023-12-31T23:59:59.999999999Z'}",
                "{'note':'kettle','tag':['B',''],'open':false,'size':10}",
                "{'note':'cup','tag':'a'}",
                "{'note':'kettle','tag':'gone'}");
        write(index, document("e", 2, Document.State.DELETED, Json.NULL));
        Search search = Search.all("kettle")
                .facet("tag")
                .facet("open")
                .facet("size", 10, 20)
                .facet("at", "2024-01-01")
                .facet("owner.name")
                .limit(1);
        Instant year = Instant.parse("2024-01-01T00:00:00Z");
        var twenty = new BigDecimal(20);
        Map<String, List<FacetCount>> expected = Map.of(
                "tag",
                        List.of(
                                FacetCount.of("b", 2),
                                FacetCount.of("", 1),
                                FacetCount.of("B", 1),
                                FacetCount.of("a", 1)),
                "open", List.of(FacetCount.of(true, 2), FacetCount.of(false, 1)),
                "size",
                        List.of(
                                new FacetCount(null, null, BigDecimal.TEN, 2),
                                new FacetCount(null, BigDecimal.TEN, twenty, 1),
                                new FacetCount(null, twenty, null, 0)),
                "at", List.of(new FacetCount(null, null, year, 1), new FacetCount(null, year, null, 1)),
                "owner.name", List.of());

        Search tooLongForTheIndex = search.where("note NOT LIKE ?", "%" + "y".repeat(200));
        assertThat(List.of(search, search.cursor(index.search(search).cursor()), search.offset(7), tooLongForTheIndex))
                .allSatisfy(each -> assertThat(index.search(each).facets()).isEqualTo(expected));
        assertThat(index.search(search).truncatedFacets()).isEmpty();
        assertThat(index.search(search.facetLimit(2)).truncatedFacets()).containsExactly("tag");
    }

    @Test
    final void facetsAreExactOverManyShardsAndValues() {
        List<Document> documents = IntStream.range(0, 60)
                .mapToObj(key -> present(
                        "k" + key,
                        1,
                        Json.of(Map.of(
                                "tag",
                                IntStream.range(0, 9_000)
                                        .filter(value -> (value * 31 + key * key) % 61 < 3 + value % 2)
                                        .mapToObj(value -> "v" + value)
                                        .toList()))))
                .toList();
        SearchIndex index = indexOf(
                new IndexDefinition(SCHEMA, SearchOptions.DEFAULT.withSettings(Json.of(Map.of("number_of_shards", 3)))),
                documents);

        assertThat(index.search(Search.of("").facet("tag").facetLimit(5)).facets())
                .isEqualTo(Map.of(
                        "tag", tags(documents.stream().map(Document::body)).subList(0, 5)));
    }

    @Test
    final void aFacetTellsLongValuesApart() {
        String start = "x".repeat(9_000);
        SearchIndex index = indexOf("{'tag':'" + start + "a'}", "{'tag':'" + start + "b'}", "{'tag':'" + start + "b'}");

        assertThat(index.search(Search.of("").facet("tag")).facets())
                .isEqualTo(Map.of("tag", List.of(FacetCount.of(start + "b", 2), FacetCount.of(start + "a", 1))));
    }

    @Test
    final void aFacetThatDoesNotFitItsFieldIsRefused() {
        SearchIndex index = indexOf("{}");
        Search all = Search.of("");

        Stream.of(
                        all.facet("weight"),
                        all.facet("note"),
                        all.facet("__key"),
                        all.facet("size"),
                        all.facet("tag", 1),
                        all.facet("size", "big"),
                        all.facet("size", 2, 1))
                .forEach(search -> assertFails(Code.INVALID_QUERY, () -> index.search(search)));
    }

    @Test
    final void highlightsMarkWhatMatchedInThePlainText() {
        SearchIndex index = indexOf(
                SearchOptions.DEFAULT.withLanguage(Language.ENGLISH).withSynonyms("tv", "telly"),
                "{'note':'😀 <b>Kettles</b> in Łódź, by Wi-Fi & telly','tag':['blue kettle','cup']}");

        assertThat(marked(index, Search.all("kettle lodz")))
                .containsExactly("tag: blue [kettle]", "note: 😀 <b>[Kettles]</b> in [Łódź], by Wi-Fi & telly");
        assertThat(marked(index, Search.any("note:kettle tv")))
                .containsExactly("note: 😀 <b>[Kettles]</b> in Łódź, by Wi-Fi & [telly]");
        assertThat(marked(index, Search.best("wifi lodx tel")))
                .containsExactly("note: 😀 <b>Kettles</b> in [Łódź], by [Wi-Fi] & [telly]");
        assertThat(marked(index, Search.all("\"blue kettle\""))).containsExactly("tag: [blue kettle]");
        assertThat(marked(index, Search.all(""))).isEmpty();
        assertThat(index.search(Search.all("kettle")).hits().get(0).highlights())
                .isNull();
    }

    @Test
    final void aLongValueIsHighlightedInPassages() {
        String filler = " lorem ipsum".repeat(100);
        String text = ("kettle" + filler + " ").repeat(5) + "blue kettle" + filler;
        SearchIndex index =
                indexOf(Schema.EMPTY, List.of(present("a", 1, Json.of(Map.of("x", List.of(Map.of("y", text)))))));

        assertThat(marked(index, Search.all("blue kettle")))
                .hasSize(3)
                .allMatch(passage -> passage.matches("x\\.y: ((lorem|ipsum|\\[kettle]|\\[blue]) ?){20,60}"))
                .last()
                .asString()
                .contains(" [blue] [kettle] ");
    }

    @Test
    final void aPhraseIsMarkedAnywhereInAVeryLongValue() {
        SearchIndex index = indexOfNotes(
                SearchOptions.DEFAULT,
                IntStream.range(0, 9_000).mapToObj(number -> "w" + number).collect(Collectors.joining(" ")));

        for (int first : List.of(4_094, 4_095, 4_096, 4_097, 4_098, 8_997)) {
            String phrase = "w%d w%d w%d".formatted(first, first + 1, first + 2);
            assertThat(marked(index, Search.all('"' + phrase + '"')))
                    .singleElement()
                    .asString()
                    .contains(" [" + phrase + "]");
        }
    }

    @Test
    final void inEveryModeTheIndexFindsAndCountsWhatCoreDoes() {
        long seed = Long.getLong("millrace.seed", System.nanoTime());
        System.out.println("-Dmillrace.seed=" + seed);
        var random = new Random(seed);
        List<Document> documents = IntStream.range(0, 40)
                .mapToObj(key -> present(
                        "k" + key,
                        1,
                        Json.of(Map.of("note", words(random, 5), "tag", List.of(words(random, 1), words(random, 1))))))
                .toList();
        SearchOptions options =
                SearchOptions.DEFAULT.withLanguage(Language.ENGLISH).withSynonyms("ab", "ba sa");
        SearchIndex index = indexOf(new IndexDefinition(SCHEMA, options), documents);
        List<IndexEntry> entries = documents.stream()
                .map(document -> index.layout().entry(document.body()))
                .toList();
        var matcher = new TextMatcher();

        for (int round = 0; round < (Boolean.getBoolean("millrace.long") ? 600 : 45); round++) {
            Search search = Search.of(words(random, 3))
                    .match(List.of(MatchMode.values()).get(round % 3))
                    .facet("tag")
                    .highlight();
            Hits<Json> hits = SearchRunner.run(
                    lookup -> {
                        IndexLookup.LookupResult found = index.find(lookup);
                        ToLongFunction<TextQuery> count = text -> entries.stream()
                                .filter(entry -> matcher.matches(text, entry))
                                .count();
                        if (lookup.counting().isProbe()) {
                            assertThat(found.counted().subsets().stream().map(Long::signum))
                                    .as("seed %d: %s", seed, search)
                                    .isEqualTo(lookup.counting().subsets().stream()
                                            .map(subset -> Long.signum(count.applyAsLong(subset.text())))
                                            .toList());
                        } else {
                            assertThat(found.total())
                                    .as("seed %d: %s", seed, search)
                                    .isEqualTo(count.applyAsLong(lookup.text()));
                        }
                        return found;
                    },
                    index.layout(),
                    search);

            assertThat(hits.hits())
                    .as("seed %d: %s", seed, search)
                    .hasSize((int) hits.total())
                    .noneMatch(hit -> requireNonNull(hit.highlights()).isEmpty());
            assertThat(hits.facets())
                    .isEqualTo(Map.of("tag", tags(hits.hits().stream().map(Hits.Hit::document))));
        }
    }

    /** Makes words of so few letters that many are alike. */
    private static String words(Random random, int most) {
        var text = new StringBuilder();
        for (int words = 1 + random.nextInt(most); words > 0; words--) {
            random.ints(1 + random.nextInt(9), 0, 4).forEach(letter -> text.append("absж".charAt(letter)));
            text.append("   -'1".charAt(random.nextInt(6)));
        }
        return text.toString();
    }

    private static List<FacetCount> tags(Stream<Json> documents) {
        return documents
                .flatMap(document -> SCHEMA.read(document).values(0).stream().distinct())
                .collect(Collectors.groupingBy(Object::toString, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(each -> FacetCount.of(each.getKey(), each.getValue()))
                .sorted(Comparator.comparingLong(FacetCount::count).reversed())
                .toList();
    }

    /** Returns the first hit's highlights, with their fields and with square brackets for marks. */
    private static List<String> marked(SearchIndex index, Search search) {
        var marked = new ArrayList<String>();
        requireNonNull(index.search(search.highlight()).hits().get(0).highlights())
                .forEach((field, highlights) -> {
                    for (Highlight highlight : highlights) {
                        var text = new StringBuilder(field + ": ");
                        int end = 0;
                        for (Mark mark : highlight.marks()) {
                            text.append(highlight.text(), end, mark.from())
                                    .append('[')
                                    .append(highlight.text(), mark.from(), mark.to())
                                    .append(']');
                            end = mark.to();
                        }
                        marked.add(text + highlight.text().substring(end));
                    }
                });
        return marked;
    }
}

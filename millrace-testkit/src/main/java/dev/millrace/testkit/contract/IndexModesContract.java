package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.index.Hits;
import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.SearchOptions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link IndexContract} that is about the modes of a search, and a view's language, synonyms and weights. */
abstract class IndexModesContract extends IndexTextContract {
    private static final SearchOptions PLAIN = SearchOptions.DEFAULT;
    private static final SearchOptions ENGLISH = PLAIN.withLanguage(Language.ENGLISH);

    @Test
    final void anyWordWillDoAndMoreOfThemRankHigher() {
        SearchIndex index = indexOf(
                "{'note':'red kettle','size':1}",
                "{'note':'blue kettle'}",
                "{'note':'red cup'}",
                "{'note':'東京の地震'}",
                "{'note':'京東'}");

        assertThat(ranked(index, Search.any("blue-kettle nothing"))).isEqualTo("ba");
        assertThat(found(index, Search.any("\"blue kettle\" cup"))).isEqualTo("bc");
        assertThat(found(index, Search.any("kettle cup size:1"))).isEqualTo("a");
        assertThat(found(index, Search.any("kett ketle"))).isEmpty();
        assertThat(found(index, Search.any("東京都"))).isEqualTo("d");
    }

    @Test
    final void wholeWordsRankAboveBeginningsAndThoseAboveTypos() {
        SearchIndex index = indexOfNotes(
                PLAIN.withMatch(MatchMode.BEST),
                "kent",
                "kettlebell",
                "a very long note on the kettle",
                "settle",
                "kettle kettle",
                "서울에서");

        assertThat(ranked(index, Search.of("kettle"))).endsWith("b").hasSize(3).doesNotContain("d");
        assertThat(ranked(index, Search.of("kett"))).isEqualTo("bcea");
        assertThat(found(index, "서울")).isEqualTo("f");
        assertThat(found(index, Search.all("kett")) + found(index, "\"kett\"")).isEmpty();
        assertThat(index.search(Search.of("kett")).corrected()).isEmpty();
        assertThat(index.search(Search.of("kettl")).corrected()).isEmpty();
    }

    @Test
    final void aWordHasOneTypoFromFourLettersAndTwoFromEight() {
        SearchIndex index = indexOfNotes(PLAIN, "led zeppelin", "cup of cocoa 2024", "zeppelins", "Pat O'Brien");

        Map.of(
                        "lde",
                        "",
                        "cpu",
                        "",
                        "cocao",
                        "b",
                        "kocao",
                        "",
                        "xocoa",
                        "b",
                        "zepelin",
                        "a",
                        "zepelinn",
                        "ac",
                        "2025",
                        "",
                        "obrian",
                        "d")
                .forEach((text, keys) ->
                        assertThat(found(index, Search.best(text))).as(text).isEqualTo(keys));
        assertThat(ranked(index, Search.best("zeppelims"))).isEqualTo("ca");
        Hits<Json> hits = index.search(Search.best("led zepelin"));
        assertThat(hits.corrected()).isEqualTo(Map.of("zepelin", List.of("zeppelin")));
        assertThat(hits.relaxed()).isFalse();
    }

    @Test
    final void aWordThatOnlyReplacedOrExcludedDocumentsHaveIsATypo() {
        SearchIndex index = indexOfNotes(PLAIN, "kettle", "settle", "cup");
        assertThat(found(index, Search.best("settle"))).isEqualTo("b");
        assertThat(found(index, Search.best("settle").where("__key <> 'b'"))).isEqualTo("a");

        write(index, note("b", 2, "cup"));

        assertThat(found(index, Search.best("settle"))).isEqualTo("a");
    }

    @Test
    final void wordsMatchWithOrWithoutTheirSeparators() {
        SearchIndex index = indexOfNotes(
                PLAIN,
                "Wi-Fi router",
                "wifi router",
                "wi fi router",
                "ZX-4410-B part",
                "ZX4410B part",
                "1,000 euros",
                "500ml jar",
                "500 ml jar");

        Map.of(
                        "wifi router",
                        "abc",
                        "Wi-Fi router",
                        "abc",
                        "wi fi router",
                        "abc",
                        "ZX4410B part",
                        "de",
                        "zx-4410-b part",
                        "de",
                        "zx 4410 b part",
                        "de",
                        "ZX-44",
                        "de",
                        "1000 euros",
                        "f",
                        "500 ml jar",
                        "gh",
                        "500ml jar",
                        "gh")
                .forEach((text, keys) -> {
                    assertThat(found(index, Search.best(text))).as(text).isEqualTo(keys);
                    assertThat(index.search(Search.best(text)).relaxed())
                            .as(text)
                            .isFalse();
                });
        assertThat(found(index, "wifi")).isEqualTo("b");
    }

    @Test
    final void theFormThatWasTypedRanksAboveOthersOfItsStem() {
        SearchIndex index = indexOfNotes(ENGLISH, "university", "universe");
        assertThat(ranked(index, Search.best("universe"))).isEqualTo("ba");
        assertThat(ranked(index, Search.best("university"))).isEqualTo("ab");
    }

    @Test
    final void aDecimalIsNotTheNumberWithoutItsPoint() {
        SearchIndex index = indexOfNotes(PLAIN, "1.5 l bottle", "15 l bucket");
        assertThat(found(index, Search.best("15"))).isEqualTo("b");
        assertThat(found(index, Search.best("1.5 l"))).isEqualTo("a");
    }

    @Test
    final void ifNoDocumentHasAllWordsAnyWillDo() {
        SearchIndex index = indexOfNotes(PLAIN, "blue cup", "red kettle", "blue tin kettle", "plate");

        Search search = Search.best("blue kettle teapot").limit(1);
        assertThat(ranked(index, search)).isEqualTo("cab");
        assertThat(ranked(index, search.orderBy("__key desc"))).isEqualTo("cba");
        assertThat(index.search(search).relaxed()).isTrue();
        assertThat(found(index, Search.best("blue kettle"))).isEqualTo("c");
        assertThat(index.search(Search.best("teapot saucer")).relaxed()).isFalse();
    }

    @Test
    final void noBeginningOrTypoIsLeftOutHoweverManyFit() {
        List<Document> documents = IntStream.range(0, 1_200)
                .mapToObj(number -> note("k" + number, 1, "kettle" + (char) ('a' + number % 26) + number / 26))
                .toList();
        SearchIndex index = indexOf(SCHEMA, documents);

        assertThat(index.search(Search.best("kettl")).total()).isEqualTo(1_200);
        assertThat(index.search(Search.best("kettlezz")).total()).isEqualTo(26 * 10 + 36);
    }

    @Test
    final void aLanguageBringsStemsAndStopWords() {
        SearchIndex index = indexOfNotes(
                ENGLISH,
                "two kettles are running",
                "the cat's kettle",
                "To be or not to be",
                "my résumé",
                "kettle is blue");

        Map.of(
                        "kettle",
                        "abe",
                        "the runs of a kettle",
                        "a",
                        "cats",
                        "b",
                        "kettle's",
                        "abe",
                        "to be",
                        "c",
                        "resume",
                        "d",
                        "\"kettle are run\"",
                        "a",
                        "\"kettle blue\"",
                        "")
                .forEach((text, keys) -> assertThat(found(index, text)).as(text).isEqualTo(keys));
        assertThat(found(index, Search.any("the blue"))).isEqualTo("e");
        assertThat(found(index, Search.best("kettle runni")) + found(index, Search.best("runnign kettle")))
                .isEqualTo("aa");
    }

    @Test
    final void synonymsFindEachOtherUnlessQuoted() {
        SearchIndex index = indexOfNotes(
                ENGLISH.withSynonyms("tv", "Television", "テレビ").withSynonyms("ny", "New York"),
                "TV stand",
                "televisions",
                "new york pizza",
                "NY pizza",
                "york is new",
                "新しいテレビ");

        for (MatchMode mode : MatchMode.values()) {
            Map.of("tv", "abf", "television", "abf", "テレビ", "abf", "\"tv\"", "a", "ny", "cd", "new york", "cde")
                    .forEach((text, keys) -> assertThat(
                                    found(index, Search.of(text).match(mode)))
                            .as("%s of %s", mode, text)
                            .isEqualTo(keys));
        }
        assertThat(found(index, "new")).isEqualTo("ce");
    }

    @Test
    final void aHeavierFieldRanksHigherAndFindsTheSame() {
        SearchIndex index = indexOf(
                PLAIN.withWeight("tag", 10).withWeight("owner.name", 0.1),
                "{'tag':'cup','note':'cup','owner':{'name':'kettle'}}",
                "{'tag':'cup','note':'kettle','owner':{'name':'cup'}}",
                "{'tag':'kettle','note':'cup','owner':{'name':'cup'}}");

        assertThat(List.of(
                        Search.all("kettle"),
                        Search.any("kettle"),
                        Search.best("kettle"),
                        Search.best("kett"),
                        Search.best("ketle")))
                .allSatisfy(search ->
                        assertThat(ranked(index, search)).as("%s", search).isEqualTo("cba"));
    }
}

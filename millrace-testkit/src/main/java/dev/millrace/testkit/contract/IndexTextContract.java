package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.index.Highlight;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.SearchOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link IndexContract} that is about the text of a search. */
abstract class IndexTextContract extends IndexFixture {
    @Test
    final void wordsPhrasesAndValuesMustAllMatch() {
        SearchIndex index = indexOf(
                "{'tag':'Ada Lovelace','note':'A blue kettle.','size':5,'open':true,'at':'2024-03-01'}",
                "{'tag':'in_progress','note':'The kettle is blue','size':'5.0','open':false,'other':'hidden'}",
                "{'tag':['red','wine'],'note':['blue','kettle'],'owner':{'name':'ada'},'at':'2024-03-01T10:00:00Z'}");

        var expected = new LinkedHashMap<String, String>();
        expected.put(" ", "abc");
        expected.put("KETTLE blue", "abc");
        expected.put("kettle teapot", "");
        expected.put("kett", "");
        expected.put("\"blue kettle\"", "a");
        expected.put("“blue kettle”", "a");
        expected.put("\"red wine\"", "");
        expected.put("ada kettle", "ac");
        expected.put("progress", "b");
        expected.put("hidden", "");
        expected.put("note:ada", "");
        expected.put("note:\"is blue\"", "b");
        expected.put("tag:\"Ada Lovelace\"", "a");
        expected.put("tag:Ada", "");
        expected.put("tag:red tag:wine owner.name:ada", "c");
        expected.put("size:5.00", "ab");
        expected.put("size:big", "");
        expected.put("open:false kettle", "b");
        expected.put("at:2024-03-01T11:00:00+01:00", "c");
        expected.put("__key:b", "b");
        expected.forEach((text, keys) -> assertThat(found(index, text)).as(text).isEqualTo(keys));
    }

    @Test
    final void wordsAreFoundInAnyScriptWhateverTheirCaseAndAccents() {
        SearchIndex index = indexOf(
                "{'note':'Caf\u00e9 in der Straße'}", "{'note':'東京都の地震'}", "{'note':'ΟΔΟΣ 👍'}", "{'note':'京東'}");

        Map.of("CAFE\u0301", "a", "cafe strasse", "a", "東京", "b", "οδός", "c", "👍", "c")
                .forEach((text, keys) -> assertThat(found(index, text)).as(text).isEqualTo(keys));
    }

    @Test
    final void whateverAPersonTypesIsValid() {
        SearchIndex index =
                indexOf("{'note':'see https://example.com/a?b=1 and colour: red'}", "{'note':'blue kettle'}");

        Map.of(
                        "\"blue kettle",
                        "b",
                        "kettle\"",
                        "b",
                        "-blue +kettle* (",
                        "b",
                        "blue OR red",
                        "",
                        "colour:red",
                        "a",
                        "https://example.com/a?b=1",
                        "a",
                        "*:* \\ && ~^ \"\" : \0 \ud800",
                        "",
                        "note:",
                        "",
                        "x".repeat(100_000),
                        "")
                .forEach((text, keys) -> assertThat(found(index, text)).as(text).isEqualTo(keys));
    }

    @Test
    final void eachOfThousandsOfWordsCounts() {
        String words =
                IntStream.range(0, 3_000).mapToObj(number -> "w" + number).collect(Collectors.joining(" "));
        SearchIndex index =
                indexOf("{'note':'" + words + " last'}", "{'note':'last " + words + "'}", "{'note':'" + words + "'}");

        assertThat(found(index, words + " last")).isEqualTo("ab");
        assertThat(found(index, "\"" + words + " last\"")).isEqualTo("a");
        assertThat(found(index, Search.any(words.replace('w', 'x') + " last"))).isEqualTo("ab");
        assertThat(found(index, Search.any(words.replace('w', 'x') + " \"last w0\"")))
                .isEqualTo("b");
        assertThat(found(index, Search.best(words.substring(0, words.indexOf(" w300")) + " las")))
                .isEqualTo("ab");
    }

    @Test
    final void withNoFieldsOfTextAllValuesAreSearched() {
        SearchIndex index = indexOf(
                Schema.EMPTY,
                List.of(present("a", 1, "{'x':{'y':['blue kettle',1234]}}"), present("b", 1, "{'kettle':1}")));

        assertThat(found(index, "kettle 1234")).isEqualTo("a");
        assertThat(found(index, "kettle")).isEqualTo("a");
    }

    @Test
    final void lettersAreFoldedInEveryScript() {
        List<String> pairs = List.of(
                "Łódź",
                "lodz",
                "Đà Nẵng",
                "da nang",
                "œuf",
                "oeuf",
                "ﾃﾞｰﾀﾍﾞｰｽ",
                "データベース",
                "ＡＢＣ１２３",
                "abc123",
                "كتـــاب",
                "كتاب",
                "مُحَمَّد",
                "محمد",
                "שָׁלוֹם",
                "שלום",
                "١٢٣٤",
                "1234",
                "Iğdır İzmir",
                "igdir izmir",
                "Java™",
                "java",
                "ภาษาไทย",
                "ไทย",
                "ﷺ".repeat(150),
                "ﷺ".repeat(150));
        SearchIndex index = indexOfNotes(
                SearchOptions.DEFAULT,
                IntStream.range(0, pairs.size() / 2)
                        .mapToObj(i -> pairs.get(2 * i))
                        .toArray(String[]::new));

        for (int i = 0; i < pairs.size() / 2; i++) {
            assertThat(found(index, pairs.get(2 * i + 1))).as(pairs.get(2 * i)).isEqualTo(Character.toString('a' + i));
        }
    }

    @Test
    final void aTextWithoutWordsFindsNothingUnlessItIsBlank() {
        SearchIndex index = indexOf("{'note':'mermaid ??? €'}");

        for (MatchMode mode : MatchMode.values()) {
            Map.of("???", "", "€", "", "note:?", "", " ", "a", "??? mermaid", "a")
                    .forEach((text, keys) -> assertThat(
                                    found(index, Search.of(text).match(mode)))
                            .as(text)
                            .isEqualTo(keys));
        }
    }

    @Test
    final void anIndexOfTheFirstLayoutGoesOnWithItsOwnWords() {
        String cut = "{'tag':'" + "x".repeat(8_100);
        SearchIndex index = indexOf(
                new IndexDefinition(SCHEMA, SearchOptions.DEFAULT, 1),
                List.of(note("a", 1, "Łódź kettles"), present("b", 1, cut + "b'}"), present("c", 1, cut + "a'}")));

        assertThat(found(index, "ŁODZ") + " " + found(index, "lodz")).isEqualTo("a ");
        assertThat(index.search(Search.best("ketles").highlight()).hits().get(0).highlights())
                .isEqualTo(Map.of("note", List.of(new Highlight("Łódź kettles", List.of(new Highlight.Mark(5, 12))))));
        assertThat(keys(index, "", Query.where("tag > 'a'").orderBy("tag").limit(1)))
                .containsExactly("c", "b");
        assertThat(copies(index, PartitionSet.ALL).values()).noneMatch(SearchIndex.IndexedDocument::tampered);
    }
}

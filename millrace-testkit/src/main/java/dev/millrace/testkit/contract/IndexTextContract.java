package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.index.Hits;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.SearchIndex;
import java.util.ArrayList;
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
                        "ab",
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
    final void pagesByScoreFitTogetherWhileOtherDocumentsAreWritten() {
        List<Document> kettles = IntStream.range(100, 130)
                .mapToObj(key -> present("k" + key, 1, "{'note':'kettle'}"))
                .toList();
        SearchIndex index = indexOf(SCHEMA, kettles);

        var keys = new ArrayList<String>();
        String cursor = null;
        for (int number = 0; number < 3; number++) {
            Hits<Json> page = index.search("kettle", Query.all().limit(10).cursor(cursor));
            page.hits().forEach(hit -> keys.add(hit.key()));
            cursor = page.cursor();
            write(index, present("other" + number, 1, "{'note':'a longer note on something else'}"));
        }

        assertThat(keys).isEqualTo(kettles.stream().map(Document::key).toList());
        assertThat(cursor).isNull();
    }
}

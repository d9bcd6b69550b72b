package dev.millrace.server.importer;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
    private static final String EVENT = "{\"stream\":\"s\",\"type\":\"T\"}\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF{\"k\":\"a\",\"n\":10}\r\n\r\n{\"k\":\"é\",\"n\":2}",
                "[{\"k\":\"a\",\"n\":10},{\"k\":\"é\",\"n\":2}]",
                "\n\n\n\n{\n  \"k\": \"a\",\n  \"n\": 10\n}{\"k\":\"é\",\"n\":2}",
                "[{\"k\":\"a\",\"n\":10}] [] [{\"k\":\"é\",\"n\":2}]",
                "{\"n\":1e1,\"k\":\"a\"} {\"n\":2.00,\"k\":\"\\u00e9\"}"
            })
    void everyLayoutOfTheSameRecordsGivesTheSameIds(String file) {
        assertThat(keyed().of(file).ids())
                .hasSize(2)
                .isEqualTo(keyed().of("{\"k\":\"a\",\"n\":10}\n{\"k\":\"é\",\"n\":2}\n")
                        .ids());
    }

    @Test
    void derivedIdsNeverChangeAndCountRepeats() {
        assertThat(keyed().of("{\"k\":\"a\"}\n{\"k\":\"a\"}\n{\"k\":\"a\"}").items.stream()
                        .map(ImportItem::id))
                .containsExactly(
                        "d3296865187d5293403e234c86ee3c9f-0",
                        "d3296865187d5293403e234c86ee3c9f-1",
                        "d3296865187d5293403e234c86ee3c9f-2");
    }

    @Test
    void everyDigitAndCharacterIsKept() {
        String record =
                "{\"k\":9007199254740993,\"n\":[1.10,-0,1E400,0.1234567890123456789012345678901234567890],\"t\":\"\\u0000😀e\u0301\"}";
        Rehearsal kept = keyed().of(record);
        assertThat(kept.each("data")).containsExactly(record);
        assertThat(kept.streams()).containsExactly("9007199254740993");
    }

    @Test
    void templatesReachIntoObjectsAndArrays() {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "{{{a.b}}}-{c.1.d}-{e.f}-{#}")
                        .of("{\"a\":{\"b\":1e2},\"c\":[0,{\"d\":true}],\"e.f\":\"x\"}")
                        .streams())
                .containsExactly("{100}-true-x-1");
        assertFails(Code.INVALID_INPUT, () -> new Template("order-{id")).contains("stray brace");
    }

    @Test
    void recordsAreFoundAtAPathInEachValue() {
        String page =
                "{\"meta\":{\"items\":[1]},\"data\":{\"x\":[[]],\"items\":[{\"k\":\"a\"},{\"k\":\"b\"}],\"y\":{}},\"z\":1}";
        assertThat(at("data.items").of(page + page).streams()).containsExactly("a", "b", "a", "b");
        assertFails(Code.INVALID_INPUT, () -> at("rows").of(page)).contains("no member \"rows\"", "\"data\"");
        assertFails(Code.INVALID_INPUT, () -> at("meta").of(page)).contains("is not an array");
        assertFails(Code.INVALID_INPUT, () -> keyed().of("{\"features\":[{\"k\":1}]}"))
                .contains("\"features\"", "--records");
    }

    @Test
    void aCloudEventsOtherAttributesBecomeMetadata() {
        Rehearsal read = new Rehearsal(Rehearsal.PLAIN).of("""
                {"specversion":"1.0","id":"1","type":"t","source":"/a","subject":"sub","time":"2018-04-26T14:48:09+02:00","n":4.0,"data":[1]}
                {"specversion":"1.0","id":"2","type":"t","source":"/a","subject":null,"data_base64":"4P8ARKo="}
                """);
        assertThat(read.streams()).containsExactly("sub", "/a");
        assertThat(read.each("time")).containsExactly("\"2018-04-26T12:48:09Z\"", "null");
        assertThat(read.each("data")).containsExactly("[1]", "null");
        assertThat(read.each("dataBase64")).containsExactly("null", "\"4P8ARKo=\"");
        assertThat(read.each("metadata").get(0))
                .isEqualTo("{\"specversion\":\"1.0\",\"source\":\"/a\",\"subject\":\"sub\",\"n\":4.0}");
    }

    @Test
    void anEventsDataMayBeNestedAsDeepAsOverHttp() {
        String deepest = "[".repeat(100) + "]".repeat(100);
        String event = "{\"stream\":\"s\",\"type\":\"T\",\"data\":%s}";
        assertThat(new Rehearsal(Rehearsal.PLAIN).of(event.formatted(deepest)).each("data"))
                .containsExactly(deepest);
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(Rehearsal.PLAIN).of(event.formatted("[" + deepest + "]")))
                .contains("nested");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"stream":"s"                                      | this is not valid JSON
            oops                                               | this is not valid JSON
            {"stream":"s"}                                     | the event has no "type"
            {"id":1}                                           | the record is neither an event
            {"stream":"s","type":"T","payload":1}              | an event has no place for "payload"
            {"stream":"..","type":"T"}                         | the stream id is empty
            {"stream":"s","type":"T","time":"soon"}            | "soon" is not a time
            {"stream":"s","type":"T","metadata":1}             | an event's metadata must be
            {"stream":"s","type":"T","dataBase64":"*"}         | "dataBase64" is not Base64
            """)
    void aBadRecordIsRefusedByItsLine(String record, String message) {
        var events = new Rehearsal(Rehearsal.PLAIN);
        assertFails(Code.INVALID_INPUT, () -> events.of(EVENT.repeat(2) + record + "\n" + EVENT))
                .startsWith("line 3: " + message)
                .contains("Nothing was written");
    }

    @Test
    void aFileThatWasCutOffIsRefused() {
        assertFails(Code.INVALID_INPUT, () -> keyed().of("[{\"k\":1},\n{\"k\":2}"))
                .contains("cut off", "Nothing was written");
    }

    @Test
    void batchesKeepWithinTheLimitsAndHoldNoIdTwice() {
        var small = new Rehearsal(Rehearsal.PLAIN).of(EVENT.repeat(5_000));
        assertThat(small.batchSizes()).allMatch(size -> size <= Limits.APPEND_EVENTS);
        assertThat(small.items).extracting(ImportItem::number).isSorted().hasSize(5_000);
        String large = "{\"stream\":\"s\",\"type\":\"T\",\"data\":\"" + "x".repeat(900_000) + "\"}";
        assertThat(new Rehearsal(Rehearsal.PLAIN).of(large.repeat(9)).batchSizes())
                .allMatch(size -> size <= 4);
        assertThat(new Rehearsal(Rehearsal.PLAIN)
                        .of("{\"stream\":\"s\",\"type\":\"T\",\"id\":\"1\"}".repeat(50))
                        .batchSizes())
                .containsOnly(1);
    }

    @Test
    void theSummarySaysIfTimeRanBackwardsWithinAStream() {
        String records = "{\"k\":\"a\",\"t\":\"2024-01-02\"}\n{\"k\":\"b\",\"t\":\"1960-01-01\"}\n";
        assertThat(new Rehearsal(Rehearsal.PLAIN, "{k}", "{t}").of(records).noteOnTime())
                .isEmpty();
        assertThat(new Rehearsal(Rehearsal.PLAIN, "{k}", "{t}")
                        .of(records + "{\"k\":\"a\",\"t\":\"2024-01-01\"}")
                        .noteOnTime())
                .get()
                .asString()
                .contains("backwards", "line 3");
    }

    private static Rehearsal keyed() {
        return new Rehearsal(Rehearsal.PLAIN, "{k}");
    }

    private static Rehearsal at(String path) {
        return new Rehearsal(new FileOptions("-", path, null, List.of(), List.of(), null, null, null), "{k}");
    }
}

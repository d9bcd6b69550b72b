package dev.millrace.server.importer;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.millrace.failure.Code;
import dev.millrace.server.importer.parse.FileOptions;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRecordsTest {
    private static final FileOptions AMOUNTS =
            new FileOptions("-", null, null, List.of(), List.of("amount"), null, null, null);
    private static final String CLEAN = """
            who,amount,day,note
            ada,1234.5,2024-03-15,blue kettle
            zoë,-2,2024-03-16,007
            """;

    static Stream<Named<String>> savedOtherwise() {
        return Stream.of(
                named("byte-order mark", "\uFEFF" + CLEAN),
                named("CRLF", CLEAN.replace("\n", "\r\n")),
                named("CR", CLEAN.replace("\n", "\r")),
                named("no last line end", CLEAN.strip()),
                named("semicolons and decimal commas", CLEAN.replace(',', ';').replace("1234.5", "1.234,5")),
                named("tabs", CLEAN.replace(',', '\t')),
                named("bars", CLEAN.replace(',', '|')),
                named("sep= line", "sep=:\n" + CLEAN.replace(',', ':')),
                named("title", "Orders, March\n\n" + CLEAN),
                named("padded title", "Orders,,,\n,,,\n" + CLEAN),
                named("title with a stray quote", "\"Orders\n" + CLEAN),
                named("export details", "Who,finance\nDay,2024-04-01\n" + CLEAN),
                named("empty rows", CLEAN.replace("\nzoë", "\n\n  \n,,,\nzoë") + ",,,\n\n"),
                named("empty columns", CLEAN.replace("\n", ",,\n")),
                named("empty first column", CLEAN.replaceAll("(?m)^", ",")),
                named("capitals", CLEAN.replace("who,amount,day,note", "WHO,Amount,DAY,Note")),
                named("spaces", CLEAN.replace(",", " , ")),
                named("quotes", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                named("two files joined", CLEAN.replace("zoë", "\uFEFFwho,amount,day,note\nzoë")),
                named(
                        "grouped digits and brackets",
                        CLEAN.replace("1234.5", "\"1,234.5\"").replace(",-2,", ",(2),")),
                named("other dates", CLEAN.replace("2024-03-15", "15/03/2024").replace("2024-03-16", "16 Mar 2024")));
    }

    @ParameterizedTest
    @MethodSource("savedOtherwise")
    void aFileSavedOtherwiseGivesTheSameEventsAndIds(String file) {
        assertThat(orders().of(file).items.stream().map(item -> item.id() + item.json()))
                .containsExactlyElementsOf(orders().of(CLEAN).items.stream()
                        .map(item -> item.id() + item.json())
                        .toList());
    }

    @Test
    void cellsStayTextUnlessTheyAreSaidToBeNumbers() {
        assertThat(orders().of(CLEAN + "\"a \"\"b\"\" \",,2024-03-17,\"x,\r\ny\"\n")
                        .each("data"))
                .containsExactly(
                        "{\"who\":\"ada\",\"amount\":1234.5,\"day\":\"2024-03-15\",\"note\":\"blue kettle\"}",
                        "{\"who\":\"zoë\",\"amount\":-2,\"day\":\"2024-03-16\",\"note\":\"007\"}",
                        "{\"who\":\"a \\\"b\\\" \",\"amount\":null,\"day\":\"2024-03-17\",\"note\":\"x,\\r\\ny\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b,c\n1,2,3\n",
                "Report\na;b;c\n1;2;3\n",
                "Made,today\n\na\tb\tc\n1\t2\t3\n\n\n\n\n\n\n",
                "\n\na|b|c\n1|2|3"
            })
    void theHeaderIsFoundEvenIfNoOptionNamesAColumn(String file) {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "row-{#}").of(file).each("data"))
                .containsExactly("{\"a\":\"1\",\"b\":\"2\",\"c\":\"3\"}");
    }

    @Test
    void aTimeThatADateFieldReadsStaysAsItIsWritten() {
        assertThat(orders().of("who,amount,day\nada,1,2024-03-15 10:20:30+01:00")
                        .each("data"))
                .containsExactly("{\"who\":\"ada\",\"amount\":1,\"day\":\"2024-03-15 10:20:30+01:00\"}");
    }

    @Test
    void aShortLastRowIsNotTakenForTheHeader() {
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(Rehearsal.PLAIN, "row-{#}").of("a,b,c\n1,2\n"))
                .startsWith("line 2: the row has 2 cells and the header has 3");
    }

    @Test
    void headingsKeepTheirCaseIfTheOptionsSpellThemSo() {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "{id}")
                        .of("id,createdBy\n1,ada")
                        .each("data"))
                .containsExactly("{\"id\":\"1\",\"createdBy\":\"ada\"}");
    }

    @Test
    void aSingleColumnKeepsOtherDelimitersInItsCells() {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "{id}").of("id\na;b\nc|d\n").streams())
                .containsExactly("a;b", "c|d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bob,1                          | line 4: the row has 2 cells and the header has 4
            bob,1,2024-03-17,a,b           | line 4: the row has 5 cells
            bob,"1,5",2024-03-17,a         | line 4: "1,5" and "1234.5" on line 2 differ in their decimal mark
            bob,n/a,2024-03-17,a           | line 4: "n/a" in column "amount" is not a number
            bob,1,01/02/2024,a             | line 4: the time "01/02/2024" may have its day or its month first
            ,1,2024-03-17,a                | line 4: the record has no value for {who}
            bob,1,2024-03-17,"open         | line 4: a quoted cell does not end
            Total,1232.5,,                 | line 4: the last row looks like a row of totals
            """)
    void aBadRowIsRefusedByItsLine(String row, String message) {
        Rehearsal orders = orders();
        assertFails(Code.INVALID_INPUT, () -> orders.of(CLEAN + row))
                .startsWith(message)
                .contains("Nothing was written");
    }

    @Test
    void lineNumbersCountTitlesAndLineBreaksInCells() {
        assertFails(
                        Code.INVALID_INPUT,
                        () -> orders().of("Title\r\n\r\n" + CLEAN.replace("blue kettle", "\"a\r\nb\"") + "\nbob"))
                .startsWith("line 8:");
    }

    @Test
    void aBadHeaderIsRefusedByName() {
        assertFails(Code.INVALID_INPUT, () -> orders().of(CLEAN.replace("note", "day")))
                .contains("two columns named \"day\"");
        assertFails(Code.INVALID_INPUT, () -> orders().of(CLEAN.replace("who", "name")))
                .contains("no column \"who\"", "\"name\"");
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(Rehearsal.PLAIN).of(CLEAN))
                .contains("--stream", "\"who\"");
    }

    @Test
    void otherEncodingsAreRefusedAtTheirLine() {
        assertFails(Code.INVALID_INPUT, () -> orders().of(new ByteArrayInputStream(CLEAN.getBytes(ISO_8859_1))))
                .contains("line 3: the text is not UTF-8");
        assertFails(Code.INVALID_INPUT, () -> orders().of(new ByteArrayInputStream(CLEAN.getBytes(UTF_16))))
                .contains("line 1: the text is not UTF-8");
    }

    @Test
    void aQuoteThatNeverEndsIsRefused() {
        assertFails(Code.INVALID_INPUT, () -> orders().of(CLEAN + "\"" + "x".repeat(9 << 20) + "\""))
                .startsWith("line 4: a quoted cell");
    }

    @Test
    void datesInBothOrdersAreRefused() {
        assertFails(Code.INVALID_INPUT, () -> orders().of(CLEAN + "a,1,13/01/2024,\nb,1,01/13/2024,"))
                .startsWith("line 5: \"01/13/2024\" and \"13/01/2024\" on line 4 differ in the order");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,ada\n2,bo\n",
                "front,locked\nfront,open\n",
                "2024-05-01,tea,n/a\n2024-05-02,bun,1.25\n",
                "Sales\n\ntea;2,00\nbun;1,25\n",
                "tea,$2.00"
            })
    void aRecordIsNotTakenForTheHeader(String file) {
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(Rehearsal.PLAIN, "s").of(file))
                .contains("--columns");
    }

    @Test
    void yearsCanBeHeadings() {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "s")
                        .of("id,2023,2024\n1,5,6\n")
                        .each("data"))
                .containsExactly("{\"id\":\"1\",\"2023\":\"5\",\"2024\":\"6\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b,c\nx,y\nz,w\nu,v\n", "a,b\nx,y,1\nz,w,2\nu,v,3\n"})
    void aHeaderThatItsRowsDoNotFitIsNotTakenForATitle(String file) {
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(Rehearsal.PLAIN, "s").of(file))
                .startsWith("line 2: the row has");
    }

    private static Rehearsal orders() {
        return new Rehearsal(AMOUNTS, "{who}", "{day}");
    }
}

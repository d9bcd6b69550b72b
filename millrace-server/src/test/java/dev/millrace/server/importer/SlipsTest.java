package dev.millrace.server.importer;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.spool.ImportItem;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slip in a file or an option is refused or noted, and never just stored. */
class SlipsTest {
    private static final String SALES = "day,item,amount\n2024-05-01,tea,2\n2024-05-02,bun,3\n";

    @ParameterizedTest
    @ValueSource(strings = {"Total,,5\n\n", "Total,,5\n,,\n", ",Total,5\n", "Total,2,5"})
    void aLastRowOfTotalsIsRefused(String end) {
        assertFails(Code.INVALID_INPUT, () -> plain().of(SALES + end))
                .startsWith("line 4: the last row looks like a row of totals");
    }

    @Test
    void aRecordThatBeginsWithTotalIsKeptAndSoIsTheNext() {
        assertThat(plain().of("firm,price\nTotal,5\n\nTotal,6\nShell,7\n").items)
                .extracting(ImportItem::line)
                .containsExactly(2L, 4L, 5L);
        assertThat(plain().of("firm,city\nTotal,Paris\n").items).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"day,amount,item", "\uFEFFDay,Item,price"})
    void aJoinedFileWithOtherColumnsIsRefused(String header) {
        assertFails(Code.INVALID_INPUT, () -> plain().of(SALES + header + "\n2024-05-03,4,jam\n"))
                .startsWith("line 4: the row looks like the header of another file");
    }

    @Test
    void aRecordOfHeadingsIsKeptIfTheColumnsAreNamed() {
        assertThat(named("A", "B", "C").of("A,B,C\nB,C,A\n").each("data"))
                .containsExactly("{\"A\":\"B\",\"B\":\"C\",\"C\":\"A\"}");
    }

    @Test
    void aHeaderOfWordsIsNoRecordBecauseAColumnIsRenamed() {
        assertFails(Code.INVALID_INPUT, () -> named("name", "town").of("name,city\nada,london\n"))
                .contains("looks like a header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"admin,a,1\nuser,b,2\nguest,c,3\n", "user,b,2\nuser,c,3\n"})
    void aValueThatAnOptionNamesDoesNotMakeItsRowTheHeader(String rows) {
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(Rehearsal.PLAIN, "{user}").of("kind,name,n\n" + rows))
                .startsWith("line 1: the header has no column \"user\"");
    }

    @Test
    void aHeaderOfDatesMayHaveARowAboveIt() {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "{id}")
                        .of("Shop,Sales,Sales\nid,2024-01,2024-02\na,1,2\n")
                        .streams())
                .containsExactly("a");
    }

    @Test
    void theWrongDelimiterIsRefused() {
        var semicolon = new FileOptions("-", null, ';', List.of(), List.of(), null, null, null);
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(semicolon, "s").of(SALES))
                .contains("another delimiter than --delimiter");
        assertThat(new Rehearsal(semicolon, "s").of("\"price, net\"\n1,5\n").each("data"))
                .containsExactly("{\"price, net\":\"1,5\"}");
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(semicolon, "s").of("{\"a\":1}\n{\"a\":2}\n"))
                .contains("--delimiter is for CSV");
    }

    @Test
    void aPathOfRecordsIsRefusedForCsv() {
        var layout = new FileOptions("sales.csv", "items", null, List.of(), List.of(), null, null, null);
        assertFails(Code.INVALID_INPUT, () -> new Rehearsal(layout, "s").of(SALES))
                .contains("--records is for JSON");
    }

    @Test
    void aStreamNamedLikeAFieldIsNoted() {
        assertThat(new Rehearsal(Rehearsal.PLAIN, "item").of(SALES).notes)
                .singleElement()
                .asString()
                .contains("write '{item}'");
        assertThat(plain().of(SALES).notes).isEmpty();
    }

    @Test
    void aFileThatWrapsItsRecordsIsNoted() {
        assertThat(plain().of("{\"items\":[{\"a\":1},{\"a\":2}]}").notes)
                .containsExactly(
                        "The whole file is one record; if the records lie in \"items\", name that with --records.");
        assertFails(Code.TOO_LARGE, () -> plain().of("{\"items\":[{\"a\":\"" + "x".repeat(1 << 20) + "\"}]}"))
                .contains("--records");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-03-31 02:30", "2024-10-27 02:30"})
    void aTimeThatItsZoneHadTwiceOrNeverIsNoted(String time) {
        var paris = new FileOptions("-", null, null, List.of(), List.of(), null, null, ZoneId.of("Europe/Paris"));
        assertThat(new Rehearsal(paris, "s", "{at}").of("at\n2024-03-31 01:30\n" + time).notes)
                .singleElement()
                .asString()
                .contains("Europe/Paris", time);
    }

    private static Rehearsal plain() {
        return new Rehearsal(Rehearsal.PLAIN, "s");
    }

    private static Rehearsal named(String... columns) {
        return new Rehearsal(new FileOptions("-", null, null, List.of(columns), List.of(), null, null, null), "s");
    }
}

package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Finding streams, events and documents. */
@ExtendWith(Desk.Shared.class)
class ConsoleBrowsingTest {
    private final Desk desk;
    private final Browser browser;

    ConsoleBrowsingTest(Desk desk) {
        this.desk = desk;
        this.browser = desk.browser;
    }

    @Test
    void aStreamIsFoundByAnyPartAndReadEitherWayAndBackKeepsTheList() {
        desk.appendAll(60, i -> "find-Kettle-" + (100 + i), i -> "{}");
        desk.appendAll(70, i -> "find-Kettle-159", i -> "{}");
        desk.signIn("read", "streams");

        browser.type("containing", "d-kett");
        browser.sees("tbody tr", "find-Kettle-100");
        browser.press("Find");
        browser.seesCount("[aria-busy=true]", 0);
        browser.press("Show more");
        browser.seesRows(60);
        assertThat(browser.evaluate("document.activeElement.textContent")).isEqualTo("find-Kettle-150");
        browser.follow("find-Kettle-159", "find-Kettle-159");
        browser.sees("tbody tr", "#70");

        browser.back();
        browser.seesRows(60);
        browser.holds("scrollY > 0 && document.activeElement.textContent === 'find-Kettle-159'");

        browser.follow("find-Kettle-159", "find-Kettle-159");
        browser.choose("direction", "Oldest");
        browser.press("Read");
        browser.sees("tbody tr", "#0");
        browser.type("from", "15");
        browser.press("Read");
        browser.sees("tbody tr", "#15");
        browser.press("Show more");
        browser.seesRows(56);
        browser.back();
        browser.sees("tbody tr", "#0");
        assertThat(browser.evaluate("document.querySelector('[name=from]').value"))
                .isEqualTo("");
    }

    @Test
    void theLogAndItsTailTakeTypesWithSpacesAndBackKeepsTheTail() {
        Stream.of("Tick", "Tock", "Other").forEach(type -> desk.append("clock", type, "{}"));
        desk.signIn("read", "log");
        browser.type("types", "Tick, Tock");
        browser.press("Filter");
        browser.seesRows(2);
        browser.sees("table", "Tick", "Tock");
        desk.append("chime", "Tick,Tock", "{}");
        browser.type("types", "\"Tick,Tock\"");
        browser.press("Filter");
        browser.sees("table", "chime #0");
        browser.seesRows(1);

        desk.append("clock", "Tick", "{}");
        desk.open("live?types=Tick,+Tock");
        browser.sees(".badge.good", "Listening");
        browser.press("Hold");
        desk.append("clock", "Other", "{}");
        desk.append("clock", "Tock", "{}");
        browser.press("Go on");
        browser.follow("clock #5", "clock #5");
        desk.append("clock", "Tick", "{}");
        browser.back();
        browser.sees("table", "clock #6", "clock #5");
        browser.seesRows(2);
        browser.press("Clear");
        browser.seesRows(0);

        desk.open("live?tag=..");
        browser.sees(".badge.bad", "Failed");
    }

    @Test
    void sixLiveWindowsBlockNothing() {
        desk.signIn("read", "live");
        browser.besideWindows(6, "Listening", () -> {
            desk.open("members");
            browser.sees("table", "256 of 256", "this member");
        });
    }

    @Test
    void aSearchRunsAsYouTypeWithFacetsHighlightsFieldsAndACount() {
        desk.appendAll(
                60,
                i -> "shop-" + i,
                i -> "{\"note\":\"%s\",\"brand\":\"%s\",\"total\":%d}"
                        .formatted(i < 6 ? "blue kettle" : "teapot", i % 3 == 0 ? "O'Neil" : "Acme", i));
        desk.apply("shop", 1, "fold: latest\nfields: {note: text, brand: keyword, total: number}\nsearch: true");
        desk.awaitCurrent("shop");
        desk.signIn("read", "search");

        browser.sees("main", "60 documents", "note text", "total number");
        browser.sees(".facet", "brand", "Acme", "40");
        browser.type("q", "kett");
        browser.sees("main", "6 hits");
        browser.sees("mark", "kettle");
        browser.hasFocusOn("[name=q]");
        browser.type("q", "ketle");
        browser.sees("main", "“ketle” was read as “kettle”");
        browser.activate(".facet button:last-of-type");
        browser.sees("main", "2 hits");
        browser.hasFocusOn(".facet [aria-pressed=true]");
        browser.type("where", "total = 0 OR total = 1");
        browser.press("Search");
        browser.sees("main", "1 hit");
        browser.press("brand: O'Neil ×");
        browser.sees("main", "2 hits");

        browser.follow("SQL", "SQL");
        browser.press("Run");
        browser.sees("main", "60 rows", "blue kettle");
        browser.type("sql", "SELECT max(colour) FROM shop");
        browser.press("Run");
        browser.sees("main [role=alert]", "colour");
    }

    @Test
    void anAnswerFromACopyThatLagsSaysSoAndIsReadAgainOnceItHasCaughtUp() {
        ViewControl view = desk.apply("lagging", 1, "fold: latest\nsearch: true");
        desk.awaitCurrent("lagging");
        view.pause(Part.SEARCH);
        desk.append("lagging-1", "Noted", "{\"note\":\"kettle\"}");
        desk.signIn("read", "search?q=kettle");
        browser.sees("main", "0 hits", "Indexing of lagging is paused", "1 event behind");
        view.resume(Part.SEARCH);
        browser.sees("main", "1 hit");
        browser.seesNo("main", "out of date");

        view.throttle(Part.GRID, 1);
        desk.appendAll(200, i -> "lagging-" + i, i -> "{}");
        browser.sees("main", "The index of lagging is", "events behind");
        for (String page : List.of("sql?sql=SELECT+count(*)+FROM+lagging", "document?view=lagging&key=lagging-199")) {
            desk.open(page);
            browser.sees("main", "The view lagging is", "events behind");
        }
        view.unthrottle(Part.GRID);
        browser.sees("main", "Revision 1");
    }
}

package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testsupport.FaultProxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The console while it cannot reach the server, and afterwards. */
@ExtendWith(Desk.Shared.class)
class ConsoleOutagesTest {
    private final Desk desk;
    private final Browser browser;

    ConsoleOutagesTest(Desk desk) {
        this.desk = desk;
        this.browser = desk.browser;
    }

    @Test
    void withoutTheServerNothingIsCalledLiveAndEveryPageRecoversByItself() {
        desk.appendAll(60, i -> "cut-" + i, i -> "{\"n\":" + i + "}");
        desk.apply(
                "cut", 1, "fold: 'if $event.data.n > 0 then error(\"no\") else {note: \"kettle\"} end'\nsearch: true");
        desk.awaitCurrent("cut");
        desk.signIn("admin", "view?view=cut");
        browser.sees("article", "Live", "up to date");
        browser.seesRows(50);

        desk.network.set(FaultProxy.Mode.CUT);
        browser.sees("article", "Unknown", "lag unknown");
        assertThat(browser.text("article")).doesNotContain("Live", "up to date");
        assertThat(browser.pressable()).containsExactly("Dark", "Sign out", "Show more");
        browser.press("Show more");
        browser.sees("[aria-label=Problems]", "does not answer");
        browser.sees("#outage", "does not answer");
        browser.holds("scrollY > 500 && document.querySelector('#outage').getBoundingClientRect().top >= 0");
        comesBack("cut-", "Live");
        browser.seesRows(59);

        desk.network.set(FaultProxy.Mode.CUT);
        desk.open("view?view=cut&again");
        browser.sees("#connection", "Not connected");
        comesBack("59 problems", "the fold failed");

        desk.open("search");
        browser.sees("main", "1 document");
        desk.network.set(FaultProxy.Mode.CUT);
        browser.type("q", "kettle");
        browser.sees("main", "does not answer");
        comesBack("1 hit");

        desk.open("live");
        browser.sees(".badge.good", "Listening");
        desk.network.set(FaultProxy.Mode.CUT);
        browser.sees(".badge.warn", "Reconnecting");
        desk.append("meanwhile", "Noted", "{}");
        comesBack("Listening", "meanwhile #0");
    }

    @Test
    void aFrozenServerIsNoticedBehindADialogAndAnUnansweredOrderIsNotCalledFailed() {
        desk.apply("frozen", 1, "fold: latest");
        desk.awaitCurrent("frozen");
        desk.signIn("admin", "views");
        browser.press("Rebuild");
        desk.network.set(FaultProxy.Mode.FREEZE);
        browser.sees("#connection", "Not connected");
        browser.sees("article", "Unknown");

        desk.network.set(FaultProxy.Mode.CUT);
        browser.press("Rebuild");
        browser.sees("dialog", "it is not known whether this was done");
        browser.press("Close");
        comesBack("Live", "generation 1");
    }

    @Test
    void aLateOrderSaysSoAndItsAnswerTakesNobodyFromTheirPage() {
        desk.signIn("admin", "erasures?name=late");
        browser.press("Erase");
        browser.sees("dialog", "no such stream");
        desk.network.set(FaultProxy.Mode.FREEZE);
        browser.press("Erase");
        browser.sees("dialog", "Sent, no answer yet", "does not cancel it");
        browser.press("Close");
        browser.follow("SQL", "SQL");
        browser.type("sql", "SELECT 1");
        browser.sees("#orders", "no answer yet");

        desk.network.set(FaultProxy.Mode.PASS);

        browser.sees("#orders", "Done: Erase the stream late");
        browser.holds("document.querySelector('[name=sql]').value === 'SELECT 1'");
    }

    private void comesBack(String... texts) {
        desk.network.set(FaultProxy.Mode.PASS);
        browser.sees("main", texts);
        browser.seesNo("body", "does not answer");
        browser.sees("#connection", "Connected");
    }
}

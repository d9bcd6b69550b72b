package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.server.http.IdleSource;
import dev.millrace.source.SourceStatus;
import dev.millrace.view.View;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Operating collections, consumers, sources and erasures. */
@ExtendWith(Desk.Shared.class)
class ConsoleControlsTest {
    private final Desk desk;
    private final Browser browser;

    ConsoleControlsTest(Desk desk) {
        this.desk = desk;
        this.browser = desk.browser;
    }

    @Test
    void aCollectionsDocumentIsMadeFoundEditedAndDeletedUnlessItHasChanged() {
        DocumentCollection<Json> requests = desk.millrace.collection("requests");
        requests.put("other", Json.parse("{\"tenant\":\"bob\"}"));
        desk.signIn("write", "collections");
        browser.follow("requests", "requests");
        browser.press("New document");
        browser.holds("document.activeElement.name === 'key'");
        browser.type("key", "a/b");
        browser.type("document", "{\"tenant\":\"ada\",\"n\":1.10}");
        browser.type("ttl", "1h");
        browser.agree("Save");
        browser.sees("main", "a/b", "1.10", "It expires at");

        browser.follow("requests", "requests");
        browser.sees("main", "2 documents", "tenant keyword");
        browser.type("where", "tenant = 'ada'");
        browser.press("Filter");
        browser.seesRows(1);
        browser.follow("a/b", "a/b");
        browser.press("Edit");
        browser.type("document", "{\"tenant\":\"eve\"}");
        browser.type("ttl", "never");
        requests.put("a/b", Json.parse("{\"tenant\":\"theirs\"}"));
        browser.press("Save");
        browser.sees("dialog", "The document has changed", "theirs");
        browser.sees("main pre", "theirs");
        browser.agree("Save");
        browser.sees("main", "eve", "It does not expire");

        browser.press("Delete");
        requests.put("a/b", Json.parse("{\"tenant\":\"newer\"}"));
        browser.press("Delete");
        browser.sees("dialog", "The document has changed", "newer");
        assertThat(requests.get("a/b")).isPresent();
        browser.agree("Delete");
        browser.sees("main", "1 document");
        assertThat(requests.get("a/b")).isEmpty();

        browser.press("New document");
        browser.type("key", "other");
        browser.press("Save");
        browser.sees("dialog", "exists already", "bob");
        requests.delete("other");
    }

    @Test
    void aConsumerIsOperatedAndASkipIsForTheEventThatWasNamed() {
        desk.appendAll(3, i -> "mail", i -> "{}");
        try (EventConsumer consumer = desk.millrace.consume("mailer", Filter.stream("mail"), event -> {
            if (event.version().value() < 2) {
                throw new IOException("no stamp");
            }
        })) {
            desk.signIn("admin", "consumers");
            browser.follow("mailer", "mailer");
            browser.sees("main", "Failing", "no stamp", "mail #0");
            browser.press("Skip");
            browser.sees("dialog", "Skip mail #0");
            consumer.pause();
            consumer.skip("mail");
            browser.sees("table", "mail #1", "has not been tried yet");
            assertThat(browser.text("table")).doesNotContain("no stamp", "Skip");
            assertThat(consumer.status().error()).endsWith("its event 1 it waits, and has not been tried yet");
            consumer.resume();
            browser.sees("table", "mail #1", "no stamp");
            browser.press("Skip");
            browser.sees("dialog [role=alert]", "Refused");
            browser.press("Close");
            browser.confirm("Skip", "mail #1");
            browser.sees("main", "Caught up", "No problems");

            browser.press("Pause");
            browser.sees("article", "Paused");
            browser.press("Throttle");
            browser.type("rate", "7");
            browser.agree("Throttle");
            browser.sees("article", "at most 7/s");
            browser.press("Reset");
            browser.type("to", "start");
            browser.agree("Reset");
            assertThat(consumer.status().position()).isEqualTo(Position.START);
            browser.press("Resume");
            browser.sees("main", "mail #0");
            browser.confirm("Drop", "the consumer mailer");
            browser.sees("main", "no such consumer");
        }
    }

    @Test
    void aSourceIsPausedRescannedAndDroppedAndItsViewsSaySo() {
        desk.millrace.declareSources(List.of(new IdleSource("idle")));
        desk.millrace.apply(View.of("rows", Json.class).source("idle").searchable());
        desk.signIn("admin", "sources");
        browser.sees("article", "idle", "Following");
        browser.press("Pause");
        browser.sees("article", "Paused");
        assertThat(desk.millrace.sourceControl("idle").status().state()).isEqualTo(SourceStatus.State.PAUSED);
        for (String page : List.of("search?view=rows&q=any", "document?view=rows&key=1", "view?view=rows", "views")) {
            desk.open(page);
            browser.sees("main", "The source idle is paused");
        }
        browser.sees("article", "Source paused");
        assertThat(browser.text("article")).doesNotContain("Live", "up to date");
        desk.open("erasures?name=idle/");
        browser.press("Erase");
        browser.sees("dialog", "present rows stay", "earlier states are cleared", "views are rebuilt");
        assertThat(browser.text("dialog")).doesNotContain("Every event");
        desk.open("sources");
        browser.press("Resume");
        browser.confirm("Rescan", "the source idle");
        browser.confirm("Drop", "the source idle");
        browser.sees("main", "There are no sources");
        assertThat(desk.millrace.sources()).isEmpty();
        desk.open("views");
        browser.sees("article", "The source idle has been dropped");
    }

    @Test
    void anErasureIsConfirmedByNameAndFollowedUntilItIsDone() {
        IntStream.range(0, 3).forEach(i -> desk.append("person", "Noted", "{\"name\":\"Lovelace\"}", "customer:ada"));
        desk.apply("person", 1, "fold: latest");
        desk.signIn("admin", "streams?stream=person");
        browser.sees("table", "Lovelace");
        browser.follow("Erasures", "Erasures");
        browser.type("name", "nobody");
        browser.press("Erase");
        browser.sees("dialog", "There is no such stream");
        browser.press("Not now");
        browser.choose("by", "One tag");
        browser.type("name", "customer:ada");
        browser.confirm("Erase", "the tag customer:ada", "cannot be undone", "3 events to erase", "person #2");
        browser.sees("main", "Hidden", "person", "0–2");

        browser.back();
        browser.back();
        browser.sees("table", "Erased");
        assertThat(browser.text("main")).doesNotContain("Lovelace");

        browser.follow("Erasures", "Erasures");
        browser.sees("tbody tr", "Hidden", "3 events in 1 stream");
        browser.confirm("Purge now");
        browser.sees("tbody tr", "Done");
        browser.sees("[aria-label=Sites]", "This server's site");
        assertThat(browser.pressable()).doesNotContain("Forget");
    }

    @Test
    void whatIsErasedElsewhereLeavesTheTailAndThePagesThatWereKept() {
        desk.append("secret", "Noted", "{\"name\":\"Byron\"}");
        desk.signIn("read", "streams?stream=secret");
        browser.sees("table", "Byron");
        browser.follow("Live", "Live");
        browser.sees("main", "Listening");
        desk.append("secret", "Noted", "{\"name\":\"Byron\"}");
        browser.sees("table", "Byron");

        desk.millrace.erasures().eraseStream("secret");

        browser.sees("main", "There has been an erasure");
        browser.seesRows(0);
        browser.back();
        browser.sees("table", "Erased");
        assertThat(browser.text("main")).doesNotContain("Byron");
    }
}

package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.server.http.IdleSource;
import dev.millrace.source.SourceStatus;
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
        browser.agree("Save");
        browser.sees("pre", "eve");

        browser.press("Delete");
        requests.put("a/b", Json.parse("{\"tenant\":\"newer\"}"));
        browser.press("Delete");
        browser.sees("dialog [role=alert]", "Refused");
        assertThat(requests.get("a/b")).isPresent();
        browser.press("Close");
        browser.follow("requests", "requests");
        browser.follow("a/b", "a/b");
        browser.confirm("Delete", "a/b from requests");
        browser.sees("main", "1 document");
        assertThat(requests.get("a/b")).isEmpty();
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
            consumer.skip("mail");
            browser.sees("table", "mail #1");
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
    void aSourceIsPausedRescannedAndDropped() {
        desk.millrace.declareSources(List.of(new IdleSource("idle")));
        desk.signIn("admin", "sources");
        browser.sees("article", "idle", "Following");
        browser.press("Pause");
        browser.sees("article", "Paused");
        assertThat(desk.millrace.sourceControl("idle").status().state()).isEqualTo(SourceStatus.State.PAUSED);
        browser.press("Resume");
        browser.confirm("Rescan", "the source idle");
        browser.confirm("Drop", "the source idle");
        browser.sees("main", "There are no sources");
        assertThat(desk.millrace.sources()).isEmpty();
    }

    @Test
    void anErasureIsConfirmedByNameAndFollowedUntilItIsDone() {
        IntStream.range(0, 3).forEach(i -> desk.append("person", "Noted", "{\"name\":\"Lovelace\"}", "customer:ada"));
        desk.apply("person", 1, "fold: latest");
        desk.signIn("admin", "streams?stream=person");
        browser.sees("table", "Lovelace");
        browser.follow("Erasures", "Erasures");
        browser.choose("by", "One tag");
        browser.type("name", "customer:ada");
        browser.confirm("Erase", "the tag customer:ada", "cannot be undone");
        browser.sees("main", "Hidden", "person", "0–2");

        browser.back();
        browser.back();
        browser.sees("table", "Erased");
        assertThat(browser.text("main")).doesNotContain("Lovelace");

        browser.follow("Erasures", "Erasures");
        browser.sees("tbody tr", "Hidden", "3 events in 1 stream");
        browser.confirm("Purge now");
        browser.sees("tbody tr", "Done");
        browser.press("Forget");
        browser.sees("dialog", "Forget the site main");
        browser.press("Forget");
        browser.sees("dialog [role=alert]", "is this very one");
    }
}

package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.cluster.Partitions;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>é/#?%&";
    private static final String CARD = "article[aria-label=orders]";
    private static final int ORDERS = 60;

    private static Browser browser;
    private static MillraceServer server;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        browser = Browser.start();
        Path file = Files.writeString(directory.resolve("millrace.yaml"), """
                http: {port: 0, tokens: {read: reader, admin: operator}}
                views:
                  orders:
                    fold: 'if $event.type == "Broken" then error($event.data.note) else . + $event.data end'
                    fields: {note: text, total: number}
                    search: true
                    switch: manual
                """);
        server = MillraceServer.start(Configuration.load(file, Map.of()));
        for (int i = 0; i < ORDERS; i++) {
            append("order-" + i, "Placed", Map.of("note", i == 7 ? "blue kettle" : "teapot", "total", i));
        }
        append("order-7", "Paid", Map.of("total", new BigDecimal("9007199254740993.10")));
        server.millrace()
                .log()
                .append(
                        MARKUP,
                        Expected.any(),
                        NewEvent.of(MARKUP, Map.of("note", MARKUP + " markup", MARKUP, 1))
                                .withTags("tag" + MARKUP));
        append("broken" + MARKUP, "Broken", Map.of("note", MARKUP));
    }

    @AfterAll
    static void stop() {
        try (Browser first = browser;
                MillraceServer second = server) {
            if (first != null) {
                assertThat(first.complaints()).isEmpty();
            }
        }
    }

    @BeforeEach
    void signInAsReader() {
        // A page asks once, so the copies must be current before it does.
        await().atMost(Duration.ofMinutes(1))
                .until(() -> status().loaded()
                        && status().lag().grid() + status().lag().search() == 0);
        server.millrace().view("orders").after(server.millrace().log().head()).search("kettle");
        browser.resize(1280);
        browser.open(server.url() + "/health/live");
        browser.evaluate("[sessionStorage.clear(), localStorage.clear()]");
        browser.open(server.url());
        giveToken("reader");
        browser.sees(CARD, "generation");
    }

    @Test
    void everyButtonDoesWhatItSays() {
        browser.press("Pause folding");
        browser.sees(CARD + " [role=alert]", "admin");
        browser.press("Change token");
        giveToken("wrong");
        browser.sees("dialog", "does not know that token");
        giveToken("operator");
        pauseAndResume();
        buildAndRollBack();
        browseAndTail();
        searchAndSelect();
        browser.follow("Members", "Members");
        browser.sees("table", "256 of 256", "this member");
        browser.type("id", "order-7");
        browser.press("Find owner");
        browser.sees("main", "lies in partition " + Partitions.of("order-7"));
        Object light = browser.evaluate("getComputedStyle(document.documentElement).backgroundColor");
        browser.press("Dark");
        assertThat(browser.evaluate("getComputedStyle(document.documentElement).backgroundColor"))
                .isNotEqualTo(light);
        browser.press("Light");

        assertThat(browser.buttonsNeverPressed()).isEmpty();
    }

    @Test
    void whatUsersWroteStaysTextOnEveryPage() {
        browser.follow("orders", "orders");
        seesAsText("the fold failed: " + MARKUP);
        browser.follow("broken" + MARKUP + " #0", MARKUP);
        seesAsText("Broken");
        browser.follow("broken" + MARKUP, "Streams");
        seesAsText("Broken");
        browser.follow("Search", "Search");
        browser.type("q", "markup");
        browser.press("Search");
        seesAsText("1 hit");
        browser.follow(MARKUP, MARKUP);
        seesAsText("Revision 1");
        seesAsText("tag" + MARKUP);
        browser.follow(MARKUP + " #0", MARKUP);
        seesAsText("tag" + MARKUP);
        browser.follow(MARKUP, "Streams");
        seesAsText("tag" + MARKUP);
        browser.follow("SQL", "SQL");
        browser.type("sql", "SELECT __key, note FROM orders");
        browser.press("Run");
        seesAsText(MARKUP + " markup");
        browser.follow("Live", "Live");
        browser.sees("main", "Listening");
        append("live" + MARKUP, MARKUP, Map.of("live", MARKUP));
        seesAsText("live" + MARKUP);
    }

    @Test
    void aDocumentStandsBesideItsEventsWithEveryDigit() {
        browser.open(server.url() + "/#document?view=orders&key=order-7");
        browser.sees("section:first-child", "Revision 2", "blue kettle", "9007199254740993.10");
        browser.sees("section:last-child", "Placed", "Paid", "9007199254740993.10");
    }

    @Test
    void noPageIsWiderThanANarrowWindow() {
        browser.resize(500);
        Map.of(
                        "views",
                        "documents",
                        "view?view=orders",
                        "the fold failed",
                        "streams",
                        "teapot",
                        "search",
                        "teapot",
                        "document?view=orders&key=order-7",
                        "Paid",
                        "members",
                        "256",
                        "sql",
                        "Run",
                        "live",
                        "Listening")
                .forEach((page, text) -> {
                    browser.open(server.url() + "/#" + page);
                    browser.sees("main", text);
                    assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                            .as(page)
                            .isEqualTo(true);
                });
    }

    private static void pauseAndResume() {
        browser.press("Pause folding");
        browser.sees(CARD, "Paused", "Resume folding");
        append("order-1", "Paid", Map.of("paid", true));
        browser.sees(CARD, "1 event behind");
        browser.sees(".chart + .chart .figure", "1");
        browser.press("Resume folding");
        browser.press("Pause indexing");
        browser.sees(CARD, "Resume indexing", "Pause folding");
        assertThat(status().paused()).containsExactly(Part.SEARCH);
        browser.press("Resume indexing");
        browser.seesNo(CARD, "Paused");
    }

    private static void buildAndRollBack() {
        browser.press("Rebuild");
        browser.press("Not now");
        browser.press("Pause indexing");
        browser.press("Resume indexing");
        assertThat(status().building()).isNull();

        browser.confirm("Rebuild");
        browser.sees(CARD, "Building generation 2", "Caught up");
        browser.press("Pause build");
        browser.press("Resume build");
        browser.confirm("Cancel build");
        browser.seesNo(CARD, "Building");

        browser.confirm("Reindex");
        browser.sees(CARD, "Reindexing into generation 3");
        browser.confirm("Switch");
        browser.sees(CARD, "· generation 3");
        browser.confirm("Roll back");
        browser.sees(CARD, "· generation 1");
    }

    private static void browseAndTail() {
        browser.follow("Streams", "Streams");
        browser.type("types", "Placed");
        browser.press("Filter");
        browser.seesNo("table", "Paid");
        browser.press("Show more");
        browser.seesRows(ORDERS);
        browser.type("stream", "order-7");
        browser.press("Open");
        browser.seesRows(2);

        browser.follow("Live", "Live");
        browser.type("streams", "tail-");
        browser.press("Follow");
        browser.sees("main", "Listening");
        browser.press("Hold");
        append("other", "Noted", Map.of());
        append("tail-1", "Noted", Map.of());
        browser.press("Go on");
        browser.sees("table", "tail-1 #0");
        browser.seesRows(1);
        browser.press("Clear");
        browser.seesRows(0);
    }

    private static void searchAndSelect() {
        browser.follow("Search", "Search");
        browser.type("q", "teapot");
        browser.type("where", "total < 10");
        browser.press("Search");
        browser.sees("main", "9 hits");
        browser.follow("SQL", "SQL");
        browser.press("Run");
        browser.sees("table", "blue kettle");
        browser.type("sql", "SELECT max(total) FROM orders");
        browser.press("Run");
        browser.sees("table", "9007199254740993.1");
        browser.type("sql", "SELECT max(colour) FROM orders");
        browser.press("Run");
        browser.sees("main [role=alert]", "colour");
    }

    private static void giveToken(String token) {
        browser.type("token", token);
        browser.press("Use token");
    }

    private static void seesAsText(String text) {
        browser.sees("main", text, MARKUP);
        assertThat(browser.count("main img, main b")).isZero();
    }

    private static ViewStatus status() {
        return server.millrace().control("orders").status();
    }

    private static void append(String stream, String type, Map<String, ?> data) {
        server.millrace().log().append(stream, Expected.any(), NewEvent.of(type, data));
    }
}

package dev.millrace.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.consumer.EventConsumer;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What users wrote is shown as they wrote it. */
@ExtendWith(Desk.Shared.class)
class ConsoleTextTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>é/#?%&";

    private final Desk desk;
    private final Browser browser;

    ConsoleTextTest(Desk desk) {
        this.desk = desk;
        this.browser = desk.browser;
    }

    @Test
    void whatUsersWroteStaysTextOnEveryPageAndNoneIsWiderThanANarrowWindow() {
        String key = "text" + MARKUP;
        String data = Json.of(Map.of("note", MARKUP + " markup", "kind", MARKUP, MARKUP, 1))
                .toString();
        desk.append(key, MARKUP, data, "tag" + MARKUP);
        desk.append("text-broken" + MARKUP, "Broken", data);
        desk.apply("text", 1, """
                fold: 'if $event.type == "Broken" then error($event.data.note) else $event.data + {m: "%s"} end'
                fields: {note: text, kind: keyword}
                search: true""".formatted(MARKUP));
        desk.awaitCurrent("text");
        desk.millrace.collection("requests").put(key, Json.parse(data));
        desk.append("gone" + MARKUP, "Noted", "{}");
        String receipt = desk.millrace.erasures().eraseStream("gone" + MARKUP).id();
        try (EventConsumer consumer = desk.millrace.consume("text", Filter.stream(key), event -> {
            throw new IOException(MARKUP);
        })) {
            browser.resize(500);
            desk.signIn("admin", "live");
            browser.sees("main", "Listening");
            desk.append("live" + MARKUP, MARKUP, data);
            seesAsText();
            String id = URLEncoder.encode(key, UTF_8);
            for (String page : List.of(
                    "view?view=text",
                    "definition?view=text",
                    "search?view=text&q=markup",
                    "document?view=text&key=" + id,
                    "sql?sql=SELECT+__key,note+FROM+text",
                    "streams?containing=text",
                    "streams?stream=" + id,
                    "event?version=0&stream=" + id,
                    "log?streams=text",
                    "collection?collection=requests",
                    "entry?collection=requests&key=" + id,
                    "consumer?name=text",
                    "receipt?id=" + receipt,
                    "members?id=" + id)) {
                desk.open(page);
                seesAsText();
            }
            Map.of(
                            "views",
                            "documents",
                            "collections",
                            "requests",
                            "consumers",
                            "Failing",
                            "sources",
                            "no sources",
                            "erasures",
                            "1 event")
                    .forEach((page, text) -> {
                        desk.open(page);
                        browser.sees("main", text);
                        fitsTheWindow();
                    });
            consumer.drop();
        } finally {
            desk.millrace.collection("requests").delete(key);
        }
    }

    @Test
    void spacesDigitsOrderAndDirectionAreKept() {
        String stream = " exact  one ";
        String family = "👨‍👩‍👧";
        desk.append(stream, "Long", "{\"a\":\"" + "x".repeat(193) + family + "\"}");
        desk.append(stream, "Turned\u202eround", "{\"b\":\"a\u202eb\",\"10\":9007199254740993.10,\"2\":[1e2,{}]}");
        desk.signIn("read", "streams?containing=exact");

        browser.seesRows(1);
        assertThat(browser.evaluate("document.querySelector('td a').innerText")).isEqualTo(stream);
        assertThat(browser.count("td:first-child .space")).isEqualTo(3);
        browser.activate("td a");
        browser.sees(
                "table",
                "Turned‹U+202E›round",
                "{\"b\":\"a\\u202eb\",\"10\":9007199254740993.10,\"2\":[1e2,{}]}",
                "xx…");
        assertThat(browser.text("main")).doesNotContain("\u202e");
        browser.activate("td a");
        browser.sees("pre", """
                {
                  "b": "a\\u202eb",
                  "10": 9007199254740993.10,
                  "2": [
                    1e2,
                    {}
                  ]
                }""");
    }

    @Test
    void aDocumentStandsBesideAllItsEventsAndThoseThatWereIgnoredAreMarked() {
        desk.appendAll(110, i -> "many", i -> "{\"n\":" + i + ",\"total\":9007199254740993.10}");
        desk.append("many", "Late", "{\"n\":5}");
        desk.append("many", "Other", "{\"n\":200}");
        IntStream.range(0, 20)
                .forEach(i -> desk.append(
                        "many-large", "Noted", "{\"n\":" + i + ",\"text\":\"" + "x ".repeat(450_000) + "end\"}"));
        desk.apply("many", 1, """
                newest: .data.n
                fold: 'if $event.type == "Other" then empty else $event.data | del(.text) end'""");
        desk.awaitCurrent("many");
        desk.signIn("read", "document?view=many&key=many");

        browser.sees("[aria-label=Document]", "Revision 112", "9007199254740993.10");
        browser.sees("article:nth-child(1)", "Other", "Ignored: the fold changed nothing");
        browser.sees("article:nth-child(2)", "Late", "Ignored: not the newest");
        browser.press("Show more");
        browser.seesCount("article", 100);
        browser.press("Show more");
        browser.seesCount("article", 112);
        assertThat(browser.count("article .badge")).isEqualTo(2);
        assertThat(browser.pressable()).doesNotContain("Show more");

        desk.open("document?view=many&key=many-large");
        browser.seesCount("article", 19);
        browser.press("Show more");
        browser.seesCount("article", 20);
        browser.press("Show all");
        browser.holds("document.querySelector('article pre').textContent.includes('x end')");
    }

    @Test
    void anIdReadsFromLeftToRightAndALongOneBeginsLevelWithItsRow() {
        desk.append("turn-שלום 12", "Noted", "{}");
        desk.append("turn-" + "long".repeat(40), "Noted", "{}");
        desk.signIn("read", "streams?prefix=turn-");
        browser.seesRows(2);

        browser.holds("""
                (([name, last]) => Math.abs(name.top - last.top) < 3 && name.height > 2 * last.height)(
                  [...document.querySelectorAll('tbody tr:first-child a')].map(each => each.getBoundingClientRect()))""");
        browser.holds("""
                (id => {
                  const digits = new Range();
                  digits.setStart(id.lastChild, id.lastChild.length - 2);
                  digits.setEnd(id.lastChild, id.lastChild.length);
                  return id.getBoundingClientRect().right - digits.getBoundingClientRect().right < 1;
                })(document.querySelector('tbody tr:last-child bdi'))""");
    }

    private void seesAsText() {
        browser.holds("[...document.querySelectorAll('main > :not(header)')].some(part => part.textContent.includes('"
                + MARKUP + "'))");
        browser.seesNo("main", "Loading…");
        assertThat(browser.count("main img, main b")).isZero();
        fitsTheWindow();
    }

    private void fitsTheWindow() {
        assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                .as("%s", browser.evaluate("location.hash"))
                .isEqualTo(true);
    }
}

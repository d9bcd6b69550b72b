package dev.millrace.acceptance.format;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Put;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Range;
import dev.millrace.query.Query;
import dev.millrace.server.config.Configuration;
import dev.millrace.view.After;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The small deployment that every fixture holds: how it was made, and what must be found in it. */
final class Sample {
    static final Duration PATIENCE = Duration.ofMinutes(3);
    static final After CAUGHT_UP = After.HEAD.waitingUpTo(PATIENCE);

    /** The stores hold times, which must have passed wherever the test runs. */
    private static final Instant MADE = Instant.parse("2020-02-03T04:05:06Z");

    private static final Instant EXPIRY = Instant.parse("2200-01-01T00:00:00Z");
    private static final Json NOTE = Json.parse("{\"by\":\"zoë\",\"tags\":[1,2.5,null]}");

    private static final String VIEW = """
            views:
              orders:
                version: %d
                streams: order-
                newest: .metadata.version
                fold: |
                  if $event.type == "Cancelled" then null
                  elif $event.type == "Broken" then error("no such product")
                  else $event.data + {edition: %<d} end
                fields: {customer: keyword, note: text, paid: number}
                indexes: [customer]
                search: true
            """;
    static final String COLLECTION = "collections: {notes: {fields: {by: keyword}}}\n";

    private static final List<Append> EVENTS = List.of(
            event("order-1", "Placed", 5, "{\"customer\":\"ada\",\"note\":\"blue kettle\",\"paid\":19.95}"),
            event("order-1", "Placed", 4, "{\"customer\":\"late\"}"),
            event("order-2", "Placed", 1, "{\"customer\":\"bo\",\"note\":\"red kettle\"}"),
            event("order-2", "Cancelled", 9, "null"),
            event("order-3", "Broken", 1, "[1.10,\"\\u0000\",9007199254740993]"),
            Append.of(
                    "scan 😀",
                    Expected.any(),
                    new NewEvent("scan", "Scanned", Payload.binary(new byte[] {0, -1}), NOTE, MADE.plusNanos(7))),
            event("order-4", "Placed", 1, "{\"customer\":\"cy\",\"note\":\"green kettle\",\"paid\":5}"));

    private Sample() {}

    /** Returns the settings of the live version. */
    static Configuration configuration(Site site, Path directory) throws IOException {
        return load(site.yaml() + COLLECTION + VIEW.formatted(2), directory);
    }

    static Configuration load(String yaml, Path directory) throws IOException {
        return Configuration.load(Files.writeString(directory.resolve("millrace.yaml"), yaml), Map.of())
                .withPort(0);
    }

    /** Leaves version 2 live and version 1 as the previous one. Only the log has the last event: all else is paused. */
    static void make(Site site, Path directory) throws IOException {
        Clock past = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), MADE));
        try (Millrace millrace = load(site.yaml() + COLLECTION + VIEW.formatted(1), directory)
                .builder()
                .clock(past)
                .start()
                .awaitReady(PATIENCE)) {
            EVENTS.subList(0, EVENTS.size() - 1).forEach(each -> millrace.log().appendAll(List.of(each)));
            millrace.collection("notes").put(Put.of("expiring", NOTE).expiring(Expiry.at(EXPIRY)));
            millrace.collection("notes").put("lasting", NOTE);
            EventConsumer mailer = millrace.consume("mailer", Filter.ALL, event -> {
                if (event.stream().value().equals("order-2")) {
                    throw new IOException("no such mailbox");
                }
            });
            eventually(() -> assertThat(mailer.status().lag())
                    .as("the held events alone")
                    .isEqualTo(2));
            millrace.view("orders").after(CAUGHT_UP).search("");
        }
        try (Millrace millrace =
                configuration(site, directory).builder().clock(past).start()) {
            ViewControl orders = millrace.control("orders");
            eventually(() -> assertThat(orders.status().version()).isEqualTo(2));
            millrace.view("orders").after(CAUGHT_UP).search("");
            orders.pause(Part.GRID);
            orders.pause(Part.SEARCH);
            millrace.log().appendAll(List.of(EVENTS.get(EVENTS.size() - 1)));
        }
    }

    static void assertLog(Millrace millrace) {
        assertThat(millrace.log().readAll(Filter.ALL, Range.forward()).events())
                .extracting(event -> Append.of(
                        event.stream().value(),
                        Expected.any(),
                        new NewEvent(event.id(), event.type(), event.payload(), event.metadata(), event.time())))
                .isEqualTo(EVENTS);
    }

    static void assertCollection(Millrace millrace) {
        assertThat(millrace.collection("notes").scan(null, 10).entries())
                .extracting(Entry::key, Entry::document, Entry::expiresAt)
                .containsExactly(tuple("expiring", NOTE, EXPIRY), tuple("lasting", NOTE, null));
        assertThat(millrace.sql("SELECT __key FROM notes WHERE by = 'zoë'", List.of(), CAUGHT_UP)
                        .rows())
                .hasSize(2);
    }

    /** Asserts that the grid and the index hold the first order, as that version folds it, and just these keys. */
    static void assertOrders(ViewReader<Json> orders, int version, String... keys) {
        assertThat(orders.get("order-1").orElseThrow())
                .hasToString(
                        "{\"customer\":\"ada\",\"note\":\"blue kettle\",\"paid\":19.95,\"edition\":" + version + "}");
        assertThat(orders.get("order-2")).isEmpty();
        assertThatThrownBy(() -> orders.get("order-3"))
                .isInstanceOf(DocumentParkedException.class)
                .hasMessageContaining("no such product");
        assertThat(orders.query(Query.where("customer <> 'nobody'")).documents())
                .extracting(found -> found.key())
                .containsExactly(keys);
        assertThat(orders.search("kettle", Query.where("paid > 1")).hits())
                .extracting(hit -> hit.key())
                .containsExactlyInAnyOrder(keys);
    }

    /** Appends every event again, then two that are older than their keys' newest, and one of a new order. */
    static void appendMore(Millrace millrace) {
        EVENTS.forEach(repeat -> millrace.log().appendAll(List.of(repeat)));
        millrace.log()
                .appendAll(List.of(
                        event("order-1", "Cancelled", 3, "null"),
                        event("order-2", "Placed", 8, "{\"customer\":\"bo\",\"note\":\"kettle\",\"paid\":2}"),
                        event("order-5", "Placed", 1, "{\"customer\":\"di\",\"note\":\"kettle\",\"paid\":2}")));
    }

    private static Append event(String stream, String type, int version, String data) {
        return Append.of(
                stream,
                Expected.any(),
                NewEvent.of(type, Json.parse(data))
                        .withId("v" + version)
                        .withMetadata(Map.of("version", version))
                        .withTime(MADE));
    }
}

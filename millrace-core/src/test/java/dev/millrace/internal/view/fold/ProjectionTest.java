package dev.millrace.internal.view.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.Revision;
import dev.millrace.view.View;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectionTest {
    private static final View<Json> LATEST = View.of("things", Json.class).latest();

    @Test
    void aDocumentDoesNotDependOnWhereBatchesWereCutOrOnRepeats() {
        long seed = 20_261;
        var random = new Random(seed);
        Projection projection = BoundView.of(
                        LATEST.newest(event -> event.metadata().as(Map.class).get("rank")))
                .projection();
        for (int round = 0; round < 200; round++) {
            List<Event> events = IntStream.rangeClosed(1, 12)
                    .mapToObj(number -> event(
                            number,
                            List.of("null", "{\"n\":" + number + "}", "{}", "[]")
                                    .get(random.nextInt(number < 10 ? 3 : 4)),
                            random.nextInt(20)))
                    .toList();
            Document inPieces = Document.unborn("k");
            for (int done = 0; done < events.size(); ) {
                int from = random.nextInt(done + 1);
                done = Math.min(events.size(), done + random.nextInt(4));
                inPieces = projection.fold(inPieces, events.subList(from, done));
            }

            assertThat(inPieces)
                    .as("seed %d, round %d", seed, round)
                    .isEqualTo(projection.fold(Document.unborn("k"), events));
            assertThat(inPieces.revision()).isEqualTo(new Revision(12));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10                          | 9
            "10"                        | "9"
            9007199254740993            | 9007199254740992
            "2030-01-01T10:00:00Z"      | "2030-01-01T11:00:00+02:00"
            "b"                         | "a"
            1.0                         | 1
            """)
    void aLateMessageCountsForNothingEvenAfterADeletion(String newer, String late) {
        Projection projection = BoundView.of(
                        LATEST.newest(event -> event.metadata().as(Ranked.class).rank()))
                .projection();

        Document document =
                projection.fold(Document.unborn("k"), List.of(event(1, "null", newer), event(2, "{}", late)));

        assertThat(document.state()).isEqualTo(Document.State.DELETED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "9"          | "10"                       | 1.1e1                  | true
            "2030-01-01" | "2030-01-01T12:00:00+0300" | "2030-01-01T10:00:00Z" | true
            "10x"        | "1x"                       | "9x"                   | true
            "9"          | "10"                       | "1x"                   | false
            1            | 1900000000000              | "2030-01-01"           | false
            "2030-01-01" | "soon"                     | "then"                 | false
            """)
    void everyOrderOfArrivalEndsAlike(String low, String middle, String high, boolean areOfOneKind) {
        Projection projection = BoundView.of(
                        LATEST.newest(event -> event.metadata().as(Ranked.class).rank()))
                .projection();
        List<String> ranks = List.of(low, middle, high);

        for (String order : List.of("012", "021", "102", "120", "201", "210")) {
            Document document = projection.fold(
                    Document.unborn("k"),
                    IntStream.range(0, 3)
                            .mapToObj(at -> event(
                                    at + 1, "{\"n\":" + order.charAt(at) + "}", ranks.get(order.charAt(at) - '0')))
                            .toList());

            assertThat(document.body().toString())
                    .as(order)
                    .contains(areOfOneKind ? "{\"n\":2}" : "have no order; make it give one kind");
        }
    }

    @Test
    void anEventWithoutARankParksItsKeyWithTheCause() {
        Projection projection = BoundView.of(LATEST.newest(event -> null)).projection();

        Document parked = projection.fold(Document.unborn("k"), List.of(event(1, "{}", 1)));

        assertThat(Projection.problemOf(parked.body()).message()).contains("newest gave null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"😀", "\ud83d", "\ude00", "\0"})
    void aFailureParksItsKeyWhateverItsMessageHolds(String character) {
        Projection projection = BoundView.of(View.of("things", Json.class).onEvent("Set", (document, event) -> {
                    throw new IllegalStateException(character.repeat(5_000));
                }))
                .projection();

        Document parked = projection.fold(Document.unborn("k"), List.of(event(1, "{}", 1)));

        assertThat(Projection.problemOf(parked.body()).message())
                .contains(character)
                .endsWith("...")
                .hasSizeLessThan(2_100);
    }

    @Test
    void anEventGoesOnceToEachOfItsKeys() {
        assertThat(BoundView.of(LATEST.keys(event -> List.of("a", "b", "a")))
                        .projection()
                        .keysOf(event(1, "{}", 1)))
                .containsExactly("a", "b");
        assertThat(BoundView.of(LATEST.key(event -> null)).projection().keysOf(event(1, "{}", 1)))
                .isEmpty();
    }

    record Ranked(Json rank) {}

    private static Event event(int number, String data, Object rank) {
        return new Event(
                new StreamId("k"),
                new Version(number - 1L),
                new Position(number, 0),
                "e" + number,
                "Set",
                Instant.EPOCH,
                Instant.EPOCH,
                Payload.of(Json.parse(data)),
                Json.parse("{\"rank\":" + rank + "}"));
    }
}

package dev.millrace.internal.view.fold;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.document.Document;
import dev.millrace.internal.definition.MeasuredFold;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.View;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts the work that must not be repeated for each key or each event. */
class FoldCostTest {
    private static final List<String> KEYS =
            IntStream.range(0, 200).mapToObj(number -> "key-" + number).toList();
    private static final AtomicInteger READS = new AtomicInteger();

    record Sent(List<String> to) {
        @JsonCreator
        static Sent read(@JsonProperty("to") List<String> to) {
            READS.incrementAndGet();
            return new Sent(to);
        }
    }

    record Marked(List<String> to, String mark) {
        Marked {
            mark += "!";
        }
    }

    record Nested(List<List<String>> groups) {}

    @Test
    void anEventForManyKeysIsReadAndRankedAFewTimes() {
        var ranks = new AtomicInteger();
        READS.set(0);

        List<String> bodies =
                foldEach(viewOf(event -> event.data(Sent.class).to().size()).newest(event -> ranks.incrementAndGet()));

        assertThat(bodies).containsOnly("{\"n\":200}");
        assertThat(READS).hasValueLessThan(10);
        assertThat(ranks).hasValueLessThan(10);
    }

    @Test
    void noKeySeesWhatAnothersHandlerDidToTheEvent() {
        assertThat(foldEach(viewOf(event -> event.data(Sent.class).to().remove(0))))
                .containsOnly("{\"n\":\"key-0\"}");
        assertThat(foldEach(
                        viewOf(event -> event.data(Nested.class).groups().get(0).remove(0))))
                .containsOnly("{\"n\":\"key-0\"}");
        assertThat(foldEach(viewOf(event -> event.data(Marked.class).mark()))).containsOnly("{\"n\":\"a!\"}");
    }

    @Test
    void aMeasuredFoldIsEncodedOnceABatch() {
        var encodings = new AtomicInteger();
        var counting = new MeasuredFold<Integer>() {
            @Override
            public Integer apply(Integer document, Event event) {
                return document == null ? 1 : document + 1;
            }

            @Override
            public Json encode(Integer document) {
                encodings.incrementAndGet();
                return Json.of(Map.of("n", document));
            }

            @Override
            public Integer decode(Json document) {
                throw new AssertionError("nothing is stored yet");
            }

            @Override
            public boolean surelyFits(Integer document) {
                return true;
            }
        };

        Document document = BoundView.of(View.of("things", Json.class).fold(counting))
                .projection()
                .fold(
                        Document.unborn("k"),
                        IntStream.rangeClosed(1, 50)
                                .mapToObj(FoldCostTest::event)
                                .toList());

        assertThat(document.body()).hasToString("{\"n\":50}");
        assertThat(encodings).hasValue(1);
    }

    private static View<Json> viewOf(Function<Event, Object> value) {
        return View.of("things", Json.class)
                .keys(event -> KEYS)
                .onEvent("Sent", (document, event) -> Json.of(Map.of("n", value.apply(event))));
    }

    private static List<String> foldEach(View<Json> view) {
        Projection projection = BoundView.of(view).projection();
        Event event = event(1);
        return projection.keysOf(event).stream()
                .map(key -> projection
                        .fold(Document.unborn(key), List.of(event))
                        .body()
                        .toString())
                .toList();
    }

    private static Event event(int number) {
        return event(number, "Sent", Json.of(Map.of("to", KEYS, "groups", List.of(KEYS), "mark", "a")));
    }

    static Event event(int number, String type, Json data) {
        return new Event(
                new StreamId("s"),
                new Version(number - 1L),
                new Position(number, 0),
                "e" + number,
                type,
                Instant.EPOCH,
                Instant.EPOCH,
                Payload.of(data),
                Json.EMPTY_OBJECT);
    }
}

package dev.millrace.internal.view.fold;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.document.Document;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Version;
import dev.millrace.view.View;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In one batch, a long list is checked by its changes. That must give what a batch for each event gives. */
class GrowingListTest {
    private static final AtomicInteger LINES_MADE = new AtomicInteger();
    private static final String TEXT = "x".repeat(200);

    record Line(String sku, BigDecimal price) {
        Line {
            LINES_MADE.incrementAndGet();
        }
    }

    record Cart(List<Line> lines, List<String> notes, Map<String, Long> totals, long events) {}

    record Notes(List<String> notes) {}

    /** Its accessor loses data, once there is enough. */
    record Lossy(List<String> notes) {
        @Override
        public List<String> notes() {
            return notes.subList(0, Math.min(notes.size(), 20));
        }
    }

    record Marked(String note, @JsonIgnore String mark) {}

    record Marks(List<Marked> marks, long seen) {}

    record Counted(List<String> notes) {
        public String getAll() {
            return String.join("", notes);
        }
    }

    @Test
    void anItemIsReadBackAFewTimesHoweverManyEventsFollow() {
        LINES_MADE.set(0);
        Document document = projection(
                        Cart.class,
                        (cart, number) -> new Cart(
                                plus(cart == null ? null : cart.lines, new Line(TEXT, BigDecimal.ONE)),
                                null,
                                Map.of(),
                                number))
                .fold(Document.unborn("k"), events(500));

        assertThat(document.body().as(JsonNode.class).get("lines")).hasSize(500);
        assertThat(LINES_MADE).hasValueLessThan(1_100);
    }

    @Test
    void anyChangeInPlaceGivesTheSameDocument() {
        Document document = foldBothWays(Cart.class, 300, (before, number) -> {
            Cart cart = before != null ? before : new Cart(new ArrayList<>(), new ArrayList<>(), new HashMap<>(), 0);
            var random = new Random(number * 7_919L);
            cart.lines.add(
                    random.nextInt(cart.lines.size() + 1), new Line(TEXT + number, new BigDecimal(number + ".50")));
            switch (random.nextInt(8)) {
                case 0 -> cart.lines.remove(random.nextInt(cart.lines.size()));
                case 1 -> Collections.reverse(cart.lines);
                case 2 -> cart.lines.add(cart.lines.get(0));
                case 3 -> cart.notes.add(null);
                case 4 -> cart.notes.clear();
                default -> cart.totals.merge("t" + random.nextInt(20), 1L, Long::sum);
            }
            return new Cart(cart.lines, cart.notes, cart.totals, cart.events + 1);
        });

        assertThat(document.body().as(Cart.class).events).isEqualTo(300);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theSizeLimitParksAtTheSameEvent(int excess) {
        int notes = 8;
        int room = Limits.DOCUMENT_BYTES
                - Json.of(new Notes(Collections.nCopies(notes, TEXT))).size();
        Document document = foldBothWays(
                Notes.class,
                notes + 1,
                (before, number) -> number > notes
                        ? new Notes(List.of())
                        : new Notes(plus(
                                before == null ? null : before.notes,
                                number < notes ? TEXT : TEXT + "x".repeat(room + excess))));

        assertThat(document.state()).isEqualTo(excess == 0 ? Document.State.PRESENT : Document.State.PARKED);
    }

    @Test
    void whatIsNotReadBackEqualParksAtTheSameEvent() {
        Document document = foldBothWays(
                Lossy.class, 30, (before, number) -> new Lossy(plus(before == null ? null : before.notes, TEXT)));

        assertThat(Projection.problemOf(document.body()).version()).isEqualTo(new Version(20));
    }

    @Test
    void noHandlerSeesWhatIsNotStored() {
        Document document = foldBothWays(
                Marks.class,
                30,
                (before, number) -> new Marks(
                        plus(before == null ? null : before.marks, new Marked(TEXT, "mark")),
                        before == null
                                ? 0
                                : before.seen
                                        + before.marks.stream()
                                                .filter(each -> each.mark != null)
                                                .count()));

        assertThat(document.body().as(Marks.class).seen).isZero();
    }

    @Test
    void aDerivedPropertyCountsAgainstTheLimit() {
        Document document = foldBothWays(
                Counted.class,
                4,
                (before, number) -> new Counted(plus(before == null ? null : before.notes, "x".repeat(800_000))));

        assertThat(document.state()).isEqualTo(Document.State.PARKED);
    }

    private static <T> Document foldBothWays(Class<T> type, int count, BiFunction<T, Integer, T> handler) {
        Projection projection = projection(type, handler);
        Projection.KeyFold<?> together = projection.resume(Document.unborn("k"));
        List<Supplier<Document>> snapshots = new ArrayList<>();
        for (Event event : events(count)) {
            together.take(event);
            snapshots.add(together.snapshot());
        }
        Document apart = Document.unborn("k");
        for (Event event : events(count)) {
            apart = projection.fold(apart, List.of(event));
            assertThat(snapshots.remove(0).get().equals(apart))
                    .as("the same after event %s", event.version())
                    .isTrue();
        }
        return apart;
    }

    private static <T> Projection projection(Class<T> type, BiFunction<T, Integer, T> handler) {
        return BoundView.of(View.of("things", type)
                        .onEvent(
                                "Added",
                                (document, event) -> handler.apply(
                                        document, (int) event.version().value() + 1)))
                .projection();
    }

    private static <T> List<T> plus(List<T> items, T item) {
        return Stream.concat(items == null ? Stream.empty() : items.stream(), Stream.of(item))
                .toList();
    }

    private static List<Event> events(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> FoldCostTest.event(number, "Added", Json.EMPTY_OBJECT))
                .toList();
    }
}

package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.event;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static dev.millrace.testkit.contract.LogFixture.numbered;
import static dev.millrace.testkit.contract.LogFixture.numbers;
import static dev.millrace.testkit.contract.LogFixture.range;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Page;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link LogContract} on pages and filters. */
interface LogReading extends LogFixture {
    @Test
    default void anEmptyLogGivesEmptyPages() {
        assertThat(log().head()).isEqualTo(Position.START);
        assertThat(store().countAfter(Position.START)).isZero();
        assertThat(log().readAll(Filter.ALL, Range.forward())).isEqualTo(new Page<>(List.of(), Position.START, true));
        assertThat(log().readAll(Filter.ALL, Range.backward())).isEqualTo(new Page<>(List.of(), null, true));
        assertThat(log().read("s", Range.forward())).isEqualTo(new Page<>(List.of(), Version.FIRST, true));
        assertThat(log().read("s", Range.backward())).isEqualTo(new Page<>(List.of(), null, true));
        assertThat(log().last("s")).isEmpty();
    }

    @Test
    default void pagesBelowAtAndAboveTheBacklogKnowTheirEnd() {
        log().append("s", Expected.any(), numbered(0, 4));
        log().append("s", Expected.any(), numbered(4, 10));

        for (Direction direction : Direction.values()) {
            for (int limit : List.of(1, 5, 9, 10, 11)) {
                assertPages(direction, limit, (Range<Position> page) -> log().readAll(Filter.ALL, page));
                assertPages(direction, limit, (Range<Version> page) -> log().read("s", page));
            }
        }
    }

    @Test
    default void streamsAreListedByPrefixInPagesWithTheirLastEvents() {
        List<String> ids = List.of("t/", "t/1", "t/1 0", "t/10", "t/é", "t/\uFFFD", "t/😀");
        Stream.concat(Stream.of("t", "t0", "s/1"), ids.stream())
                .forEach(id -> log().append(id, Expected.any(), numbered(0, 3)));

        List<StreamId> listed = new ArrayList<>();
        for (List<StreamId> page = store().streams("t/", "", 2);
                !page.isEmpty();
                page = store().streams("t/", page.get(page.size() - 1).value(), 2)) {
            assertThat(page).hasSizeLessThan(3);
            listed.addAll(page);
        }
        List<Event> lasts = new ArrayList<>();
        store().lastEvents(
                        List.of(new StreamId("t/1"), new StreamId("t/11"), new StreamId("a"), new StreamId("t0")),
                        lasts::add);

        assertThat(listed).extracting(StreamId::value).isEqualTo(ids);
        assertThat(store().streams("", "", 1)).containsExactly(new StreamId("s/1"));
        assertThat(store().streams("t/", "u", 1)).isEmpty();
        assertThat(lasts)
                .containsExactlyInAnyOrder(
                        log().last("t/1").orElseThrow(), log().last("t0").orElseThrow());
    }

    @Test
    default void aReaderAtTheEndCanGoOnLater() {
        log().append("s", Expected.any(), numbered(0, 2));
        Position inLog =
                requireNonNull(log().readAll(Filter.ALL, Range.forward()).next());
        Version inStream = requireNonNull(log().read("s", Range.forward()).next());
        assertThat(log().readAll(Filter.ALL, Range.forward(inLog))).isEqualTo(new Page<>(List.of(), inLog, true));

        log().append("s", Expected.any(), numbered(2, 3));

        assertThat(numbers(log().readAll(Filter.ALL, Range.forward(inLog)).events()))
                .containsExactly(2);
        assertThat(numbers(log().read("s", Range.forward(inStream)).events())).containsExactly(2);
    }

    @Test
    default void readsFromBeyondEitherEndStayWithinTheLogAndTheStream() {
        log().append("r", Expected.any(), numbered(0, 1));
        log().append("s", Expected.any(), numbered(1, 3));
        log().append("s2", Expected.any(), numbered(3, 4));

        assertThat(log().readAll(Filter.ALL, Range.forward(Position.END)).events())
                .isEmpty();
        assertThat(log().readAll(Filter.ALL, Range.backward(Position.START)).events())
                .isEmpty();
        assertThat(numbers(log().readAll(Filter.ALL, Range.backward(log().head().next()))
                        .events()))
                .containsExactly(3, 2, 1, 0);
        assertThat(log().read("s", Range.forward(new Version(Long.MAX_VALUE))).events())
                .isEmpty();
        assertThat(numbers(log().read("s", Range.backward(new Version(9))).events()))
                .containsExactly(2, 1);
        assertThat(log().event("s", new Version(2))).isEmpty();
        assertThat(log().event("s", new Version(1)))
                .isEqualTo(log().last("s"))
                .contains(everything(log()).get(2));
    }

    @Test
    default void aReaderResumesInTheMiddleOfALargeAppend() {
        log().append("s", Expected.any(), numbered(0, 1_000));
        log().append("s", Expected.any(), numbered(1_000, 1_010));
        Position middle = Position.parse(everything(log()).get(499).position().toString());
        closeLogs();

        assertThat(numbers(log().readAll(Filter.ALL, Range.forward(middle).limit(2))
                        .events()))
                .containsExactly(499, 500);
        assertThat(numbers(log().readAll(Filter.ALL, Range.backward(middle).limit(2))
                        .events()))
                .containsExactly(499, 498);
        assertThat(store().countAfter(middle)).isEqualTo(510);
        assertThat(store().countAfter(Position.END)).isZero();
        try (Subscription rest = log().subscribe(middle, Filter.ALL)) {
            assertThat(numbers(rest.poll(PATIENCE))).startsWith(500, 501);
        }
    }

    @Test
    default void aFilteredPageEndsWithItsLastMatch() {
        log().append("order-1", Expected.any(), event("a"), NewEvent.of("Paid", 0));
        log().append("other", Expected.any(), NewEvent.of("Paid", 1));
        log().append("order-2", Expected.any(), NewEvent.of("Paid", 2), event("b"));
        Filter paid = Filter.streams("order-").withTypes(List.of("Paid"));

        Page<Position> first = log().readAll(paid, Range.<Position>forward().limit(1));
        Page<Position> second = log().readAll(paid, new Range<>(Direction.FORWARD, first.next(), 1));

        assertThat(List.of(first.end(), second.end())).containsExactly(false, true);
        assertThat(List.of(numbers(first.events()), numbers(second.events()))).containsExactly(List.of(0), List.of(2));
        assertThat(numbers(log().readAll(paid, Range.backward()).events())).containsExactly(2, 0);
    }

    @Test
    default void oneMatchIsFoundAfterAHundredThousandUnrelatedEvents() {
        Object[] thousand = numbered(0, 1_000);
        for (int i = 0; i < 100; i++) {
            log().append("noise-" + i, Expected.none(), thousand);
        }
        log().append("rare", Expected.none(), event("match"));

        Page<Position> page = log().readAll(Filter.types("Noted"), Range.forward());

        assertThat(page.events()).extracting(Event::id).containsExactly("match");
        assertThat(page.end()).isTrue();
        try (Subscription live = log().subscribe(Position.START, Filter.streams("rare"))) {
            assertThat(live.poll(PATIENCE.multipliedBy(5))).isEqualTo(page.events());
        }
    }

    @Test
    default void readsOfLargeEventsAreCutByBytes() {
        var bytes = new byte[Limits.EVENT_BYTES];
        new Random(1).nextBytes(bytes);
        Payload large = Payload.binary(bytes);
        for (int i = 0; i < 17; i++) {
            log().append("s", Expected.any(), NewEvent.of("Large", large));
        }

        for (Direction direction : Direction.values()) {
            for (Page<?> page : List.of(
                    log().readAll(Filter.ALL, new Range<>(direction, null, 100)),
                    log().read("s", new Range<>(direction, null, 100)))) {
                assertThat(page.events())
                        .hasSize(16)
                        .allMatch(event -> event.payload().equals(large));
                assertThat(page.end()).isFalse();
            }
        }
        assertThat(store().read(Position.START, Direction.FORWARD, 100, 1)).hasSize(1);
        assertThat(store().readStream(new StreamId("s"), Version.FIRST, Direction.FORWARD, 100, 1))
                .hasSize(1);
    }

    private static <P> void assertPages(Direction direction, int limit, Function<Range<P>, Page<P>> read) {
        List<Integer> found = new ArrayList<>();
        Page<P> page = new Page<>(List.of(), null, false);
        while (!page.end()) {
            page = read.apply(new Range<>(direction, page.next(), limit));
            assertThat(page.events()).hasSize(Math.min(limit, 10 - found.size()));
            found.addAll(numbers(page.events()));
            assertThat(page.end()).isEqualTo(found.size() == 10);
            assertThat(page.next() == null).isEqualTo(page.end() && direction == Direction.BACKWARD);
        }
        if (direction == Direction.BACKWARD) {
            Collections.reverse(found);
        }
        assertThat(found).isEqualTo(range(0, 10));
    }
}

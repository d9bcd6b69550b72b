package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.assertFails;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static dev.millrace.testkit.contract.LogFixture.numbered;
import static dev.millrace.testkit.contract.LogFixture.numbers;
import static dev.millrace.testkit.contract.LogFixture.tagged;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Page;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link LogContract} on tags and queries. */
interface LogQuerying extends LogFixture {

    @Test
    default void tagsComeBackAsGivenAndStayDistinct() {
        List<String> tags = List.of(
                "b", "a", "A", "a ", "a,b", "{a}", "\"", "\\", "NULL", "%", "ab", "\uD83D\uDE00", "\u00e9".repeat(256));
        log().append("s", Expected.none(), tagged("T").withTags(tags));
        tags.forEach(tag -> log().append("s", Expected.any(), tagged("T", tag)));
        closeLogs();

        assertThat(log().event("s", Version.FIRST).orElseThrow().tags()).containsExactlyElementsOf(tags);
        for (String tag : tags) {
            assertThat(log().query(Criteria.tag(tag)).events())
                    .extracting(event -> event.version().value())
                    .containsExactly(0L, tags.indexOf(tag) + 1L);
        }
    }

    @Test
    default void randomQueriesFindWhatAScanFinds() {
        var random = new Random(17);
        for (int round = 0; round < 3; round++) {
            for (int append = 0; append < 4; append++) {
                log().append(
                                "s" + append,
                                Expected.any(),
                                Stream.generate(() -> RandomCriteria.event(random))
                                        .limit(random.nextInt(1, 120))
                                        .toList());
            }
            List<Event> all = everything(log());
            for (int n = 0; n < 12; n++) {
                Criteria query = RandomCriteria.query(random);
                Position after = random.nextBoolean()
                        ? Position.START
                        : all.get(random.nextInt(all.size())).position();
                assertThat(pages(query, after, random.nextInt(40, 200)))
                        .as("%s after %s", query, after)
                        .isEqualTo(all.stream()
                                .filter(event ->
                                        event.position().isAfter(after) && RandomCriteria.matches(query, event))
                                .toList());
            }
        }
    }

    @Test
    default void aQueryNamesTheHeadThatItIsCompleteUpTo() {
        assertThat(log().query(Criteria.tag("a"))).isEqualTo(new Matches(List.of(), Position.START, true));
        Position first = log().append("s", Expected.any(), tagged("T", "a")).position();
        log().append("s", Expected.any(), tagged("T", "a"));
        Position head = log().append("s", Expected.any(), tagged("U", "b")).position();

        for (Criteria query : List.of(Criteria.tag("a"), Criteria.ofTypes("T"))) {
            assertThat(log().query(query, Position.START, 1))
                    .extracting(Matches::head, Matches::end)
                    .containsExactly(first, false);
            assertThat(log().query(query, Position.START, 2))
                    .extracting(Matches::head, Matches::end)
                    .containsExactly(head, true);
            assertThat(log().query(query, head, 2)).isEqualTo(new Matches(List.of(), head, true));
            assertFails(Code.UNKNOWN_POSITION, () -> log().query(query, new Position(head.major() + 1, 0), 1));
        }
    }

    @Test
    default void aFilterWithTagsPagesBothWays() {
        for (int n = 0; n < 6; n++) {
            log().append("s" + n % 2, Expected.any(), NewEvent.of("T", n).withTags(n == 2 ? "a" : "b", "c"));
        }
        Filter filter = Filter.tagged("b", "c").withStream("s0");

        Page<Position> first = log().readAll(filter, Range.<Position>forward().limit(1));
        Page<Position> second = log().readAll(
                        filter, Range.forward(requireNonNull(first.next())).limit(1));
        log().append("s0", Expected.any(), NewEvent.of("T", 6).withTags("b", "c"));
        Page<Position> third = log().readAll(filter, Range.forward(requireNonNull(second.next())));

        assertThat(List.of(first, second, third))
                .extracting(page -> numbers(page.events()))
                .containsExactly(List.of(0), List.of(4), List.of(6));
        assertThat(List.of(first.end(), second.end())).containsExactly(false, true);
        assertThat(numbers(log().readAll(filter, Range.backward()).events())).containsExactly(6, 4, 0);
    }

    @Test
    default void aQueryByTypeLeavesAnIndexBehind() {
        log().append("s", Expected.any(), tagged("Rare"), numbered(0, 300));
        Position head = log().head();
        assertThat(log().query(Criteria.ofTypes("Rare")).events()).hasSize(1);
        closeLogs();

        assertThat(store().typesIndexedThrough()).isEqualTo(head);
        store().indexTypes(Position.START, everything(log()).subList(0, 5));
        assertThat(store().typesIndexedThrough()).isEqualTo(head);
        log().append("s", Expected.any(), tagged("Rare"));
        assertThat(log().query(Criteria.ofTypes("Rare")).events())
                .extracting(event -> event.version().value())
                .containsExactly(0L, 301L);
    }

    @Test
    default void aMatchBehindVeryManyOtherEventsOfItsTagIsFoundAndCounts() {
        List<NewEvent> others = Collections.nCopies(Limits.APPEND_EVENTS, tagged("Other", "busy"));
        for (int n = 0; n < 21; n++) {
            log().append("s", Expected.any(), others);
        }
        Criteria wanted = Criteria.tag("busy").types("Wanted");

        Appended claim = log().appendIf(AppendCondition.noMatch(wanted), "t", tagged("Wanted", "busy"));

        assertThat(log().query(wanted).events()).extracting(Event::position).containsExactly(claim.position());
        assertFails(Code.CONDITION_FAILED, () -> log().appendIf(AppendCondition.noMatch(wanted), "t", tagged("T")));
    }

    @Test
    default void theLargestAppendWithTheMostTagsIsStored() {
        String longest = "x".repeat(Limits.ID_BYTES - 3);
        List<Append> appends = IntStream.range(0, Limits.APPEND_EVENTS)
                .mapToObj(n -> Append.of(
                        longest + n,
                        Expected.none(),
                        NewEvent.of(longest, Payload.binary(new byte[2_450]))
                                .withId(longest)
                                .withTags(IntStream.range(0, Limits.EVENT_TAGS)
                                        .mapToObj(tag -> n + "." + tag)
                                        .toList())))
                .toList();

        Position last = log().appendAll(appends).position();

        assertThat(log().query(Criteria.tag("999.31", "999.0")).events())
                .extracting(Event::position)
                .containsExactly(last);
    }

    @Test
    default void aSnapshotIsKeptWholeAndReplaced() {
        byte[] large = new byte[250_000];
        new Random(1).nextBytes(large);
        assertThat(store().readSnapshot("a\n1")).isEmpty();
        store().saveSnapshot("a\n1", large, 0);
        store().saveSnapshot("a\n11", large, 0);
        store().saveSnapshot("a\n1", new byte[] {7}, 0);
        closeLogs();

        assertThat(store().readSnapshot("a\n1")).contains(new byte[] {7});
        assertThat(store().readSnapshot("a\n11")).contains(large);
    }

    private List<Event> pages(Criteria query, Position after, int limit) {
        List<Event> events = new ArrayList<>();
        Matches page = new Matches(List.of(), after, false);
        while (!page.end()) {
            page = log().query(query, page.head(), limit);
            events.addAll(page.events());
        }
        assertThat(page.head()).isEqualTo(log().head());
        return events;
    }
}

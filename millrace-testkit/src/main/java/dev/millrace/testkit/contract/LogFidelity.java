package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.event;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link LogContract} on getting back exactly what went in. */
interface LogFidelity extends LogFixture {
    @Test
    default void awkwardIdsStayDistinct() {
        List<String> ids = List.of(
                "a",
                "A",
                "a ",
                " a",
                "a b",
                "a+b",
                "a%20b",
                "a/b",
                "a#b",
                "a@b",
                "a%",
                "a_",
                "a\\",
                "a'\"",
                "{a,b}",
                "NULL",
                "$all",
                "\uD83D\uDE00",
                "caf\u00E9",
                "cafe\u0301",
                "\uFFFF",
                "\u00E9".repeat(256));
        List<Append> appends = ids.stream()
                .map(stream -> Append.of(
                        stream,
                        Expected.none(),
                        ids.stream().map(id -> NewEvent.of(id, 0).withId(id)).toArray()))
                .toList();
        log().appendAll(appends);

        for (String stream : ids) {
            List<Event> events = log().read(stream, Range.forward()).events();
            assertThat(events).extracting(Event::id).isEqualTo(ids);
            assertThat(events)
                    .allMatch(event -> event.type().equals(event.id())
                            && event.stream().value().equals(stream));
        }
        assertThat(log().appendAll(appends).results()).allMatch(result -> result.appended() == 0);
        assertThat(log().readAll(Filter.streams("a%"), Range.forward()).events())
                .hasSize(2 * ids.size());
    }

    @Test
    default void everyDigitAndCharacterComesBack() {
        List<Json> values = Stream.of(
                        "9007199254740993",
                        "1234567890123456789012345678901234567890",
                        "0.1234567890123456789012345678901234567890",
                        "1.10",
                        "-0",
                        "1E400",
                        "null",
                        "\"a\\u0000b\"",
                        "\"\\uD800\"",
                        "\"\\uDC00x\\uD83D\"",
                        "{\"b.c\":{\"$date\":1},\"a\":[],\"\\u0000\":\"\"}",
                        "[".repeat(99) + "]".repeat(99))
                .map(Json::parse)
                .toList();
        List<NewEvent> events = values.stream()
                .map(value -> NewEvent.of("T", value).withMetadata(Map.of("m", value)))
                .toList();
        log().append("s", Expected.any(), events.toArray());
        closeLogs();

        List<Event> read = everything(log());
        assertThat(read).extracting(event -> event.data()).isEqualTo(values);
        assertThat(read)
                .extracting(Event::metadata)
                .isEqualTo(events.stream().map(NewEvent::metadata).toList());
    }

    @Test
    default void bytesOfAnyLengthComeBackAsBytes() {
        List<Payload> payloads = IntStream.of(0, 1, 99_900, 100_000, 200_001)
                .mapToObj(length -> Payload.binary(new byte[length]))
                .toList();
        Object[] events = payloads.stream()
                .map(bytes -> NewEvent.of("T", bytes).withId(bytes.toString()))
                .toArray();
        log().append("s", Expected.any(), events);

        assertThat(everything(log())).extracting(Event::payload).isEqualTo(payloads);
        assertThat(log().append("s", Expected.any(), events).appended()).isZero();
    }

    @Test
    default void timesComeBackToTheNanosecond() {
        List<Instant> times = Stream.of(
                        "0000-01-01T00:00:00Z", "1969-12-31T23:59:59.999999999Z", "9999-12-31T23:59:59.999999999Z")
                .map(Instant::parse)
                .toList();
        times.forEach(time ->
                log().append("timed", Expected.any(), NewEvent.of("T", 0).withTime(time)));
        log().append("plain", Expected.any(), event("a"));

        assertThat(log().read("timed", Range.forward()).events())
                .extracting(Event::time)
                .isEqualTo(times);
        assertThat(log().last("plain").orElseThrow().time()).isEqualTo(NOW);
        assertThat(everything(log())).extracting(Event::recordedAt).containsOnly(NOW);
    }

    @Test
    default void anAppendAtEveryLimitAtOnceIsStored() {
        IntFunction<String> longest = n -> String.format(Locale.ROOT, "%0" + Limits.ID_BYTES + "d", n);
        Payload payload = Payload.binary(new byte[Limits.APPEND_BYTES / Limits.APPEND_EVENTS]);
        List<Append> appends = IntStream.range(0, Limits.APPEND_EVENTS)
                .mapToObj(longest)
                .map(name -> Append.of(
                        name, Expected.none(), NewEvent.of(name, payload).withId(name)))
                .toList();

        log().appendAll(appends);

        assertThat(store().countAfter(Position.START)).isEqualTo(Limits.APPEND_EVENTS);
    }
}

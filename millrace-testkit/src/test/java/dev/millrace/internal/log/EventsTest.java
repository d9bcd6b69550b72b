package dev.millrace.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Event;
import dev.millrace.log.EventType;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import dev.millrace.testkit.ViewScenario;
import dev.millrace.testsupport.MemoryLog;
import dev.millrace.view.View;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Classes as events: lists, names, aliases, upcasters and whole reads. */
class EventsTest {
    sealed interface AccountEvent {}

    record Opened(String owner) implements AccountEvent {}

    record PaymentReceived(BigDecimal amount) implements AccountEvent {}

    record Cents(long amount) {}

    record Count(int events) {
        static Count plus(Count count, int more) {
            return new Count((count == null ? 0 : count.events) + more);
        }
    }

    interface Student {
        record Created(String name) implements Student {}

        @EventType("StudentCreated")
        record Renamed(String name) implements Student {}
    }

    interface Course {
        record Created(String name) {}
    }

    private static final Events RENAMED = Events.of(AccountEvent.class)
            .alias("Paid", PaymentReceived.class)
            .upcast("Paid", 1, Cents.class, old -> new PaymentReceived(BigDecimal.valueOf(old.amount, 2)));
    private static final Events DOUBLED = RENAMED.upcast(
            "PaymentReceived", 1, PaymentReceived.class, old -> new PaymentReceived(old.amount.add(old.amount)));
    private static final NewEvent OLD =
            NewEvent.of("Paid", Map.of("amount", 1990)).withId("old");
    private static final View<Count> COUNTS = View.of("counts", Count.class);

    private final MemoryLog store = new MemoryLog();
    private final List<EventLog> opened = new ArrayList<>();
    private final Log plain = log(Events.of());

    @AfterEach
    void close() {
        opened.forEach(EventLog::close);
    }

    @Test
    void aListIsItsEvents() {
        plain.append("s", Expected.none(), List.of(new Opened("a"), new Opened("b")));
        plain.appendAsync("s", Expected.any(), List.of(NewEvent.of(new Opened("c"))), new Opened("d"))
                .join();
        plain.appendAll(List.of(Append.of("s", Expected.any(), List.of(new Opened("e")))));

        assertThat(plain.events("s").map(event -> event.data(Opened.class).owner))
                .containsExactly("a", "b", "c", "d", "e");
        assertThatThrownBy(() -> plain.append("s", Expected.any(), List.of())).hasMessageContaining("empty");
    }

    @Test
    void aClassThatNamesNoEventIsRefused() {
        for (Object data : List.of("text", 1, Map.of("a", 1), Json.EMPTY_OBJECT, new byte[1], new Object() {})) {
            assertThatThrownBy(() -> plain.append("s", Expected.any(), data)).hasMessageContaining("no type of event");
        }
        assertThatThrownBy(() -> NewEvent.of(List.of(new Opened("a")))).hasMessageContaining("no type of event");
        assertThatThrownBy(() -> BoundView.of(COUNTS.on(Map.class, (count, map) -> count))
                        .projection())
                .hasMessageContaining("no type of event");
        assertThat(plain.head()).isEqualTo(Position.START);
    }

    @Test
    void everyReadGivesTheOldEventInItsPresentForm() {
        plain.append("s", Expected.none(), OLD);
        Log log = log(RENAMED);
        Filter filter = Filter.types(PaymentReceived.class);

        try (Subscription live = log.subscribe(Position.START, filter)) {
            assertThat(List.of(
                            log.last("s").orElseThrow(),
                            log.event("s", Version.FIRST).orElseThrow(),
                            log.events("s").toList().get(0),
                            log.events(Filter.types(AccountEvent.class))
                                    .toList()
                                    .get(0),
                            live.poll(Duration.ofMinutes(1)).get(0)))
                    .allSatisfy(event -> {
                        assertThat(event.type()).isEqualTo("PaymentReceived");
                        assertThat(event.data(AccountEvent.class)).isEqualTo(paid("19.90"));
                    });
        }
        assertThat(plain.last("s").orElseThrow().type()).isEqualTo("Paid");
    }

    @Test
    void anEventIsUpcastOnlyFromTheVersionThatItWasWrittenIn() {
        plain.append("s", Expected.none(), OLD, paid("1"));
        log(RENAMED).append("s", Expected.any(), paid("2"));
        Log log = log(DOUBLED);
        log.append("s", Expected.any(), NewEvent.of(paid("3")).withMetadata(Json.parse("{\"n\":1.50}")));
        log.append(
                "s",
                Expected.any(),
                NewEvent.of("PaymentReceived", Map.of("amount", 7)).withSchemaVersion(2));

        assertThat(log.events("s").map(event -> event.data(PaymentReceived.class)))
                .containsExactly(paid("39.80"), paid("2"), paid("4"), paid("3"), paid("7"));
        assertThat(plain.events("s").map(event -> event.metadata().toString()))
                .containsExactly("{}", "{}", "{}", "{\"n\":1.50,\"$schemaVersion\":2}", "{\"$schemaVersion\":2}");
    }

    @Test
    void aCopyOfAnUpcastEventIsNotUpcastAgainAndCopiedMetadataSetsNoVersion() {
        Log log = log(DOUBLED);
        log.append("s", Expected.none(), OLD);
        Event read = log.last("s").orElseThrow();
        log.append("copy", Expected.none(), new NewEvent(null, read.type(), read.payload(), read.metadata(), null));
        log.append("reply", Expected.none(), NewEvent.of(new Opened("a")).withMetadata(read.metadata()));

        assertThat(log.last("copy").orElseThrow().data(PaymentReceived.class)).isEqualTo(paid("39.80"));
        assertThat(log.last("reply").orElseThrow().schemaVersion()).isOne();
    }

    @Test
    void aVersionFromANewerApplicationIsRefused() {
        log(DOUBLED).append("s", Expected.none(), paid("1"));

        assertThatThrownBy(() -> plain.last("s").orElseThrow().data(PaymentReceived.class))
                .hasMessageContainingAll("schema version 2", "only up to 1");
    }

    @Test
    void aRepeatIsJudgedAsWritten() {
        plain.append("s", Expected.none(), OLD);
        Log log = log(RENAMED);

        assertThat(log.append("s", Expected.none(), OLD).appended()).isZero();
        assertThatThrownBy(() -> log.append(
                        "s", Expected.any(), NewEvent.of(paid("19.90")).withId("old")))
                .hasMessageContaining("another type or data");
    }

    @Test
    void anUpcasterThatFailsStopsOnlyItsEvent() {
        NewEvent bad = NewEvent.of("Paid", Map.of("euros", 1));
        plain.append("s", Expected.none(), bad, OLD);
        List<Event> events = log(RENAMED).events("s").toList();

        assertThatThrownBy(events.get(0)::data).hasMessageContainingAll("upcaster of Paid", "event 0 of stream s");
        assertThat(events.get(1).data(PaymentReceived.class)).isEqualTo(paid("19.90"));
        ViewScenario.of(COUNTS.on(PaymentReceived.class, (count, paid) -> Count.plus(count, 1)), RENAMED)
                .given("bad", bad)
                .given("good", OLD)
                .expectParked("bad", "upcaster of Paid")
                .expect("good", new Count(1));
    }

    @Test
    void aRegistryThatCannotWorkIsRefused() {
        Events events = Events.of(AccountEvent.class);

        assertThatThrownBy(() -> Events.of(Student.Created.class, Course.Created.class))
                .hasMessageContainingAll("Student$Created", "Course$Created", "@EventType");
        assertThatThrownBy(() -> Events.of(Student.class)).hasMessageContaining("not sealed");
        assertThatThrownBy(() -> RENAMED.alias("Paid", Opened.class)).hasMessageContaining("the same events");
        assertThatThrownBy(() -> log(events.alias("Opened", PaymentReceived.class)))
                .hasMessageContaining("present name");
        assertThatThrownBy(() -> log(events.alias("A", "B").alias("B", "A"))).hasMessageContaining("circle");
        assertThatThrownBy(() -> log(events.upcast("Opend", 1, json -> json))).hasMessageContaining("spelling");
        assertThatThrownBy(() -> log(events.upcast("Opened", 2, json -> json)))
                .hasMessageContaining("none from version 1");
    }

    @Test
    void twoClassesOfOneNameNeverMixThoughNoneIsRegistered() {
        View<Count> courses = COUNTS.on(Course.Created.class, (count, created) -> Count.plus(count, 1));
        plain.append("s", Expected.none(), new Student.Created("ada"));

        assertThatThrownBy(() -> plain.append("c", Expected.none(), NewEvent.of(new Course.Created("art"))))
                .hasMessageContaining("both be events of type Created");
        assertThatThrownBy(() -> plain.last("s").orElseThrow().data(Course.Created.class))
                .hasMessageContaining("both be events of type Created");
        assertThatThrownBy(() -> ViewScenario.of(courses).given("s", new Student.Created("ada")))
                .hasMessageContaining("both be events of type Created");
        assertThat(log(Events.of())
                        .append("c", Expected.none(), new Course.Created("art"))
                        .appended())
                .isOne();
    }

    @Test
    void anAliasForSomeStreamsSeparatesWhatWasStoredUnderOneName() {
        NewEvent created = NewEvent.of("Created", Map.of("name", "a"));
        Events events = Events.of(Course.Created.class).alias("Created", Student.Renamed.class, "student-");
        plain.append("student-1", Expected.none(), created);
        plain.append("course-1", Expected.none(), created);

        assertThat(log(events)
                        .events(Filter.types(Student.Renamed.class))
                        .map(event -> event.stream().value()))
                .containsExactly("student-1");
        assertThat(log(events)
                        .events(Filter.types(Course.Created.class))
                        .map(event -> event.stream().value()))
                .containsExactly("course-1");
        assertThat(ViewScenario.of(COUNTS.on(Student.class, (count, any) -> Count.plus(count, 1)), events)
                        .given("student-1", created)
                        .given("course-1", created)
                        .documents())
                .containsOnlyKeys("student-1");
    }

    @Test
    void aSealedHandlerTakesWhatHasNoHandlerOfItsOwn() {
        View<Count> view = COUNTS.on(AccountEvent.class, (count, any) -> Count.plus(count, 1))
                .on(Opened.class, (count, open) -> Count.plus(count, 100));

        ViewScenario.of(view).given("s", List.of(new Opened("a"), paid("1"))).expect("s", new Count(101));
    }

    @Test
    void aHandlerThatCouldNeverRunIsRefused() {
        assertThatThrownBy(() -> ViewScenario.of(COUNTS.on(Student.class, (count, any) -> count)))
                .hasMessageContaining("not sealed");
        assertThatThrownBy(() -> ViewScenario.of(COUNTS.onEvent("Paid", (count, any) -> count), RENAMED))
                .hasMessageContaining("read as PaymentReceived");
    }

    @Test
    void aWholeStreamOrLogIsReadAndEndsThoughItGrows() {
        for (int i = 0; i < 3; i++) {
            plain.append("order-1", Expected.any(), Collections.nCopies(900, new Opened("a")));
            plain.append("order-10", Expected.any(), new Opened("b"));
        }
        Position middle = plain.event("order-1", new Version(99)).orElseThrow().position();

        assertThat(plain.events("order-1").map(event -> (int) event.version().value()))
                .isEqualTo(IntStream.range(0, 2_700).boxed().toList());
        assertThat(plain.events(Filter.ALL)).hasSize(2_703);
        assertThat(plain.events(Filter.stream("order-1"), middle)).hasSize(2_600);
        assertThat(plain.events("order-1", new Version(2_699))).hasSize(1);
        assertThat(plain.events("none")).isEmpty();
        plain.events("order-1").forEach(event -> plain.append("order-1", Expected.any(), new Opened("c")));
        assertThat(plain.events("order-1")).hasSize(5_400);
    }

    @Test
    void anyJacksonWritesAnEventWithItsData() throws Exception {
        plain.append("s", Expected.none(), paid("19.90"), NewEvent.of("Scan", Payload.binary(new byte[] {1})));

        assertThat(JsonMapper.builder()
                        .addModule(new JavaTimeModule())
                        .build()
                        .writeValueAsString(plain.events("s").toList()))
                .contains("\"data\":{\"amount\":19.90},\"metadata\":{}", "\"dataBase64\":\"AQ==\"")
                .doesNotContain("payload", "null");
    }

    private static PaymentReceived paid(String amount) {
        return new PaymentReceived(new BigDecimal(amount));
    }

    private Log log(Events events) {
        var mapping = new EventMapping(events, Mapping.DEFAULT);
        var log = new EventLog(store.reopen(), InstantSource.system(), new SimpleMeterRegistry(), mapping);
        opened.add(log);
        return log;
    }
}

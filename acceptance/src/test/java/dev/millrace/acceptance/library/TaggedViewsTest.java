package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.failure.Code;
import dev.millrace.log.AsOf;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Matches;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testkit.ViewScenario;
import dev.millrace.testsupport.MemoryLog;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.DocumentReader;
import dev.millrace.view.Part;
import dev.millrace.view.Problem;
import dev.millrace.view.View;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaggedViewsTest {
    record Seen(List<String> ids) {}

    private static final View<Seen> STUDENTS =
            seeing("students").tagged("school").keyByTag("student:");

    @TempDir
    Path data;

    @Test
    void aViewGoesByTagsThroughARestartAndTheyArePartOfItsDefinition() {
        Millrace.Builder builder = Millrace.builder().data(data);
        try (Millrace millrace = builder.view(STUDENTS).start()) {
            append(millrace, "s", "a", "school", "student:ada", "student:bo");
            append(millrace, "s", "b", "student:ada");
            append(millrace, "s", "c", "school");
            append(millrace, "t", "d", "school", "student:ada");
            append(millrace, "t", "e", "school", "student:ada");
        }
        try (Millrace millrace = builder.view(STUDENTS).start()) {
            assertThat(millrace.view(STUDENTS).after(HEAD).query(Query.all()).documents())
                    .containsExactly(
                            new Keyed<>("ada", new Seen(List.of("a", "d", "e"))),
                            new Keyed<>("bo", new Seen(List.of("a"))));
            assertThat(millrace.control("students").history("ada", 10))
                    .extracting(Event::id)
                    .containsExactly("e", "d", "a");
            assertThat(millrace.control("students").history("ada", 2))
                    .extracting(Event::id)
                    .containsExactly("e", "d");
            assertThat(millrace.view(STUDENTS).asOf(millrace.log().head()).get("x".repeat(512)))
                    .isEmpty();
            for (View<Seen> changed : List.of(
                    STUDENTS.tagged("more"),
                    seeing("students").keyByTag("student:"),
                    seeing("students").tagged("school").keyByTag("course:"))) {
                assertFails(Code.DEFINITION_CONFLICT, () -> millrace.apply(changed));
            }
            assertFails(Code.INVALID_CONFIGURATION, () -> STUDENTS.key(Event::id))
                    .contains("keyByTag");
        }
    }

    @Test
    void everyTagButACommandsIsAKeyWithoutAPrefix() {
        assertThat(ViewScenario.of(seeing("all").keyByTag(""))
                        .given("s", NewEvent.of("Noted", 0).withTags("a", "b", "$command:1"))
                        .documents())
                .containsOnlyKeys("a", "b");
    }

    @Test
    void aDocumentAsOfAMomentIsWhatTheViewHeldThen() {
        List<View<Seen>> views = List.of(
                seeing("byStream"),
                seeing("byTag").keyByTag("k"),
                seeing("filtered").tagged("k1"),
                seeing("byData").key(event -> event.data(String.class)),
                seeing("newest").newest(Event::id));
        var now = new AtomicReference<>(Instant.parse("2024-01-01T00:00:00Z"));
        try (Millrace millrace = Millrace.builder().data(data).clock(now::get).start()) {
            millrace.declare(List.copyOf(views));
            var random = new Random(17);
            Map<AsOf, List<Object>> held = new LinkedHashMap<>();
            for (int n = 0; n < 24; n++) {
                String type = n == 20 ? "Broken" : n % 7 == 6 ? "Gone" : "Noted";
                NewEvent event = NewEvent.of(type, "" + random.nextInt(2))
                        .withId("e" + n * 7 % 24)
                        .withTags("k" + random.nextInt(2), "k" + random.nextInt(2));
                Position position = millrace.log()
                        .append("" + random.nextInt(2), Expected.any(), event)
                        .position();
                List<Object> present =
                        answers(views, view -> millrace.view(view).after(HEAD));
                held.put(AsOf.position(position), present);
                held.put(AsOf.time(now.getAndUpdate(time -> time.plusSeconds(1))), present);
            }

            held.forEach((moment, then) -> assertThat(
                            answers(views, view -> millrace.view(view).asOf(moment)))
                    .as("%s", moment)
                    .isEqualTo(then));
            assertThat(held.values()).anyMatch(then -> then.stream().anyMatch(Problem.class::isInstance));
            assertThat(answers(views, view -> millrace.view(view).asOf(Position.START)))
                    .containsOnly(Optional.empty());
            assertFails(
                    Code.UNKNOWN_POSITION,
                    () -> millrace.view("byTag").asOf(new Position(1L << 62, 0)).get("0"));
        }
    }

    @Test
    void theHistoryAndThePastOfAKeyByTagOrStreamMeetNoOtherKeysEvents() {
        var log = new MemoryLog();
        var read = new AtomicLong();
        var counting = (LogStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LogStore.class}, (proxy, method, arguments) -> {
                    Object answer = method.invoke(log, arguments);
                    if (!Thread.currentThread().getName().matches("millrace (?!history).*")) {
                        read.addAndGet(
                                answer instanceof List<?> events
                                        ? events.size()
                                        : answer instanceof Matches found
                                                ? found.events().size()
                                                : 0);
                    }
                    return answer;
                });
        View<Seen> streams = seeing("streams").streams("s");
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .log(deployment -> counting)
                .view(STUDENTS)
                .view(streams)
                .start()) {
            append(millrace, "s", "a", "school", "student:ada");
            millrace.log()
                    .append(
                            "t",
                            Expected.any(),
                            Collections.nCopies(500, NewEvent.of("Noted", 0).withTags("school")));
            append(millrace, "s", "b", "school", "student:ada");
            Seen both = millrace.view(STUDENTS).after(HEAD).get("ada").orElseThrow();
            read.set(0);

            assertThat(millrace.control("students").history("ada", 10)).hasSize(2);
            assertThat(millrace.view(STUDENTS).asOf(millrace.log().head()).get("ada"))
                    .contains(both);
            assertThat(millrace.view(streams).asOf(millrace.log().head()).get("s"))
                    .contains(both);
            assertThat(read.get()).isBetween(6L, 20L);
        }
    }

    @Test
    void thePastNeedsAFoldButNoCopy() {
        Millrace.Builder builder = Millrace.builder().data(data);
        Position position;
        try (Millrace millrace = builder.view(STUDENTS).start()) {
            millrace.control("students").pause(Part.GRID);
            position = append(millrace, "s", "a", "school", "student:ada");
            assertThat(millrace.view("students").asOf(position).get("ada")).isPresent();
        }
        try (Millrace millrace = builder.start()) {
            assertFails(
                            Code.WRONG_STATE,
                            () -> millrace.view("students").asOf(position).get("ada"))
                    .contains("lacks the fold");
            millrace.apply(STUDENTS.version(2).manualSwitch());
            assertThat(millrace.view(STUDENTS.version(2).manualSwitch())
                            .asOf(position)
                            .get("ada"))
                    .contains(new Seen(List.of("a")));
        }
    }

    private static List<Object> answers(List<View<Seen>> views, Function<View<Seen>, DocumentReader<Seen>> readers) {
        return views.stream()
                .map(readers)
                .flatMap(reader -> Stream.of("0", "1").map(key -> answer(reader, key)))
                .toList();
    }

    private static Object answer(DocumentReader<Seen> reader, String key) {
        try {
            return reader.getVersioned(key);
        } catch (DocumentParkedException parked) {
            return parked.problem();
        }
    }

    private static View<Seen> seeing(String name) {
        return View.of(name, Seen.class)
                .onEvent(
                        "Noted",
                        (seen, event) -> new Seen(Stream.concat(
                                        seen == null ? Stream.empty() : seen.ids().stream(), Stream.of(event.id()))
                                .toList()))
                .onEvent("Gone", (seen, event) -> null)
                .onEvent("Broken", (seen, event) -> {
                    throw new IllegalStateException("broken");
                });
    }

    private static Position append(Millrace millrace, String stream, String id, String... tags) {
        return millrace.log()
                .append(
                        stream,
                        Expected.any(),
                        NewEvent.of("Noted", 0).withId(id).withTags(tags))
                .position();
    }
}

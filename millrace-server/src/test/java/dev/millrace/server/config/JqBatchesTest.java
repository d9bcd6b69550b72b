package dev.millrace.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.document.Document;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.jq.Jq;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.Fold;
import dev.millrace.view.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A jq fold is encoded only at the end of a batch, unless its own measure says that it may be past a limit. */
class JqBatchesTest {
    private static final Fold<JsonNode> FOLD = Jq.fold("""
            $event.data as [$what, $value]
            | if $what == "fill" then {items: [range(40)], fill: ("\\u0001" * $value)}
              elif $what == "add" then .items += [$value]
              elif $what == "trim" then .items |= .[:40]
              elif $what == "nest" then .items[0] = reduce range($value) as $i (0; [.])
              elif $what == "name" then .[$value] = 1
              else null end""");

    private static final List<String> CHANGES = List.of(
            "\"add\",\"é€😀\\n\\b\"",
            "\"add\",-1234567.890",
            "\"add\",\"" + "x".repeat(70) + "\"",
            "\"add\",{\"a\":[true,null]}",
            "\"trim\"",
            "\"nest\",98",
            "\"nest\",0");

    private static final List<String> RARE_CHANGES = List.of("\"nest\",99", "\"name\",\"\\ud800\"", "\"delete\"");

    @Test
    void aLimitIsMetAtTheSameEventWhereverBatchesAreCut() {
        long seed = 16_006;
        var random = new Random(seed);
        Projection projection = projectionOf(FOLD);
        Projection encodingEachEvent = projectionOf(new Plain());
        Set<String> endings = new HashSet<>();
        for (int round = 0; round < (Boolean.getBoolean("millrace.long") ? 400 : 60); round++) {
            List<Event> events = new ArrayList<>();
            int fill = round % 10 == 0 ? (Limits.DOCUMENT_BYTES - 140 - random.nextInt(150)) / 6 : 1;
            events.add(event(1, "\"fill\"," + fill));
            while (events.size() < 10) {
                List<String> choice = random.nextInt(15) == 0 ? RARE_CHANGES : CHANGES;
                events.add(event(events.size() + 1, choice.get(random.nextInt(choice.size()))));
            }
            Document expected = Document.unborn("k");
            for (Event event : events) {
                expected = encodingEachEvent.fold(expected, List.of(event));
            }
            Document inPieces = Document.unborn("k");
            for (int done = 0; done < events.size(); ) {
                int from = random.nextInt(done + 1);
                done = Math.min(events.size(), done + 1 + random.nextInt(6));
                inPieces = projection.fold(inPieces, events.subList(from, done));
            }

            assertThat(List.of(inPieces, projection.fold(Document.unborn("k"), events)).stream()
                            .allMatch(expected::equals))
                    .as("seed %d, round %d", seed, round)
                    .isTrue();
            endings.add(
                    expected.state() == Document.State.PARKED
                            ? Projection.problemOf(expected.body()).message()
                            : expected.state().name());
        }
        assertThat(endings.toString()).contains("PRESENT", "limit of 4 MiB", "nested over 100", "surrogate pair");
    }

    private static Projection projectionOf(Fold<?> fold) {
        return BoundView.of(View.of("things", Json.class).fold(fold)).projection();
    }

    private static Event event(int number, String change) {
        return new Event(
                new StreamId("k"),
                new Version(number - 1L),
                new Position(number, 0),
                "e" + number,
                "Changed",
                Instant.EPOCH,
                Instant.EPOCH,
                Payload.of(Json.parse("[" + change + "]")),
                Json.EMPTY_OBJECT);
    }

    /** The same fold, without its measure. */
    private record Plain() implements Fold<JsonNode> {
        @Override
        public JsonNode apply(JsonNode document, Event event) {
            return FOLD.apply(document, event);
        }

        @Override
        public Json encode(JsonNode document) {
            return FOLD.encode(document);
        }

        @Override
        public JsonNode decode(Json document) {
            return FOLD.decode(document);
        }
    }
}

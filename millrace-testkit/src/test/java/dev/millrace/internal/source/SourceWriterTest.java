package dev.millrace.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.log.EventLog;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.VersionConflictException;
import dev.millrace.source.Keep;
import dev.millrace.spi.source.Row;
import dev.millrace.testsupport.MemoryLog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SourceWriterTest {
    private final MemoryLog store = new MemoryLog();
    private final EventLog events = new EventLog(store, InstantSource.system(), new SimpleMeterRegistry());
    private final SourceLog log =
            new SourceLog(store, store.records(), appends -> events.appendOwn(appends, List.of()));

    @AfterEach
    void close() {
        events.close();
    }

    @Test
    void aWriterThatHasBeenReplacedAppendsNothing() {
        SourceWriter old = takeOver();
        SourceWriter next = takeOver();
        next.prepare(List.of(row("a", 2)), SourceWriter.Kind.ROWS, Bookmark.START)
                .run();

        for (SourceWriter.Kind kind : SourceWriter.Kind.values()) {
            assertThatThrownBy(() -> old.prepare(List.of(row("a", 1), row("b", 1)), kind, Bookmark.START)
                            .run())
                    .isInstanceOf(VersionConflictException.class);
        }
        assertThat(events.events(Filter.ALL).map(Event::data)).containsExactly(Json.of(2));
    }

    @Test
    void theNextWriterGoesOnFromTheLastBatch() {
        var reached = new Bookmark("token", new Bookmark.Scan(true, true, "after"), 3);
        takeOver()
                .prepare(List.of(row("a", 1), Row.tooLarge("b")), SourceWriter.Kind.NEW_ROWS, reached)
                .run();

        assertThat(takeOver().standing().progress()).isEqualTo(new SourceProgress(reached, 1, 1));
    }

    @Test
    void onlyChangesAreAppendedAndCountedWhateverIsRemembered() {
        long seed = new Random().nextLong();
        var random = new Random(seed);
        Map<String, Integer> table = new HashMap<>();
        SourceWriter writer = takeOver();
        long changes = 0;
        for (int round = 0; round < 40; round++) {
            writer = round % 15 == 0 ? takeOver() : writer;
            List<Row> rows = new ArrayList<>();
            for (int key : random.ints(0, 2_000).distinct().limit(300).toArray()) {
                int value = random.nextInt(3);
                Integer before = value == 0 ? table.remove("k" + key) : table.put("k" + key, value);
                changes += Objects.requireNonNullElse(before, 0) == value ? 0 : 1;
                rows.add(value == 0 ? Row.absent("k" + key) : row("k" + key, value));
            }
            writer.prepare(rows, SourceWriter.Kind.ROWS, Bookmark.START).run();
        }
        assertThat(writer.standing().progress().rows()).as("seed %d", seed).isEqualTo(table.size());
        assertThat(events.events(Filter.ALL).count()).as("seed %d", seed).isEqualTo(changes);
    }

    private SourceWriter takeOver() {
        return new SourceWriter(log, "s", Keep.LAST, SourceReport.NONE, () -> null, new RecentRows(), count -> {});
    }

    private static Row row(String key, int value) {
        return Row.of(key, Json.of(value));
    }
}

package dev.millrace.acceptance.library;

import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.Matches;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.testkit.contract.RandomCriteria;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Ten writers that read by a random query and append on that condition. Each event's data is its condition. */
public final class RacingWriters {

    record Decided(int process, List<Criteria.Item> query, Position after) {}

    private RacingWriters() {}

    public static void main(String[] arguments) {
        try (Millrace millrace = Millrace.builder()
                .name(System.getProperty("name"))
                .log(System.getProperty("log"))
                .start()) {
            race(millrace.log(), Integer.getInteger("process"));
        }
    }

    /** Waits for the other process, and returns when the time is up. */
    static void race(Log log, int process) {
        log.append("ready", Expected.any(), NewEvent.of("Ready", process));
        await().atMost(Duration.ofMinutes(2)).until(() -> log.events("ready").count() == 2);
        long end = System.nanoTime() + Duration.ofSeconds(10).toNanos();
        IntStream.range(10 * process, 10 * process + 10)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> write(log, process, writer, end), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static void write(Log log, int process, int writer, long end) {
        var random = new Random(writer);
        Position seen = Position.START;
        // On a slow machine the time may be up before a writer has won anything.
        for (int won = 0; won < 3 || System.nanoTime() < end; ) {
            Criteria query = RandomCriteria.query(random);
            for (Matches page = log.query(query, seen, 1_000); ; page = log.query(query, seen, 1_000)) {
                seen = page.head();
                if (page.end()) {
                    break;
                }
            }
            NewEvent kind = RandomCriteria.event(random);
            try {
                log.appendIf(
                        AppendCondition.noMatch(query, seen),
                        "writer-" + writer,
                        NewEvent.of(kind.type(), new Decided(process, query.items(), seen))
                                .withTags(kind.tags()));
                won++;
            } catch (ConditionFailedException lost) {
                // The next round reads what it lost to.
            }
        }
    }
}

package dev.millrace.foundationdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.directory.DirectoryLayer;
import com.apple.foundationdb.directory.DirectorySubspace;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Prints the table of layouts in docs/logs.md. The layouts take turns, so that a change in load falls on all alike. */
class LayoutMeasurementTest {
    private static final int WARM_UP_ROUNDS = 10;
    private static final int ROUNDS = 41;
    private static final int STREAMS = 100;
    private static final int VERSIONS = 10;
    private static final byte[] BODY = "x".repeat(200).getBytes(UTF_8);

    private final Map<String, List<Long>> nanos = new TreeMap<>();
    private final Map<String, String> traffic = new HashMap<>();

    @Test
    void everyLayoutReadsBackWhatItWrote() {
        assumeTrue(Boolean.getBoolean("millrace.measure"), "a measurement; run it with -Dmillrace.measure=true");
        try (Database database = FoundationDbLogBackend.connect(Servers.FOUNDATIONDB.address())) {
            DirectorySubspace directory = DirectoryLayer.getDefault()
                    .create(database, List.of(Deployments.freshName()))
                    .join();
            List<TrialLayout> layouts = new ArrayList<>(IntStream.range(0, 4)
                    .mapToObj(n -> new TrialLayout(directory, n < 2, n % 2 == 1))
                    .toList());
            try {
                for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
                    Collections.rotate(layouts, 1);
                    for (TrialLayout layout : layouts) {
                        measureRound(database, layout, round);
                    }
                }
            } finally {
                directory.remove(database).join();
            }
        }
        nanos.forEach((name, all) -> {
            List<Double> millis = all.stream().sorted().map(time -> time / 1e6).toList();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f (%.1f to %.1f) ms | %s |%n",
                    name,
                    millis.get(ROUNDS / 2),
                    millis.get(ROUNDS / 4),
                    millis.get(3 * ROUNDS / 4),
                    traffic.get(name));
        });
    }

    /** The warm-up also writes the events that the reads find: ten to a stream, interleaved. */
    private void measureRound(Database database, TrialLayout layout, int round) {
        measure(database, layout, round, "append 100 events", transaction -> {
            for (int n = 0; n < STREAMS; n++) {
                layout.append(transaction, n, stream(round / VERSIONS * STREAMS + n), round % VERSIONS, BODY);
            }
        });
        measure(
                database,
                layout,
                round,
                "read 1,000 of the log",
                transaction -> assertThat(layout.readLog(transaction.snapshot(), 1_000))
                        .isEqualTo(Math.min(1_000, (round + 1) * STREAMS)));
        measure(
                database,
                layout,
                round,
                "read a stream of 10",
                transaction -> assertThat(layout.readStream(transaction.snapshot(), stream(round), VERSIONS))
                        .isEqualTo(Math.min(VERSIONS, round + 1)));
    }

    private void measure(Database database, TrialLayout layout, int round, String work, Consumer<Transaction> body) {
        long start = System.nanoTime();
        database.run(transaction -> {
            layout.bytes = 0;
            layout.requests = 0;
            layout.roundTrips = 0;
            body.accept(transaction);
            return null;
        });
        if (round >= WARM_UP_ROUNDS) {
            String name = work + " | " + layout;
            nanos.computeIfAbsent(name, first -> new ArrayList<>()).add(System.nanoTime() - start);
            traffic.put(
                    name, layout.bytes + " bytes | " + layout.requests + " reads | " + layout.roundTrips + " waits");
        }
    }

    private static String stream(int number) {
        return String.format(Locale.ROOT, "order-%06d", number);
    }
}

package dev.millrace.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TableScansTest {

    private static final Schema SCHEMA = new Schema(List.of(Field.number("n")));

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final TableScans scans = new TableScans(threads);
    private final AtomicInteger passes = new AtomicInteger();
    private final CompletableFuture<Void> firstPassMayEnd = new CompletableFuture<>();

    private final ScanPass.Reader table = pass -> {
        passes.incrementAndGet();
        firstPassMayEnd.join();
        pass.offer(IntStream.range(0, 1_000).mapToObj(TableScansTest::row).toList());
        return Optional.of(new ScanPass.Scanned(new Position(5, 0), 0));
    };

    private static QueryRow row(int n) {
        return QueryRow.of(SCHEMA, "k" + n, Json.of(Map.of("n", n)));
    }

    private List<String> keys(ScanPass.Reader reader, int n) {
        return scans
                .run(reader, QueryPlans.page(SCHEMA, Query.where("n = ?", n)), Position.START)
                .orElseThrow()
                .result()
                .documents()
                .stream()
                .map(Keyed::key)
                .toList();
    }

    @AfterEach
    void stop() {
        threads.shutdown();
    }

    @Test
    void aThousandWaitingQueriesTakeTwoPasses() {
        Map<Integer, List<String>> answers = new ConcurrentHashMap<>();
        List<Thread> callers = IntStream.range(0, 1_000)
                .mapToObj(n -> new Thread(() -> answers.put(n, keys(table, n))))
                .toList();
        callers.forEach(Thread::start);
        Set<Thread> waiting = new HashSet<>();
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            callers.stream()
                    .filter(caller -> caller.getState() == Thread.State.TIMED_WAITING)
                    .forEach(waiting::add);
            return waiting.size() == callers.size();
        });

        firstPassMayEnd.complete(null);

        await().atMost(Duration.ofMinutes(2)).until(() -> answers.size() == callers.size());
        assertThat(answers).allSatisfy((n, keys) -> assertThat(keys).containsExactly("k" + n));
        assertThat(passes.get()).isLessThanOrEqualTo(2);
    }

    @Test
    void aPassEndsOnceNobodyWaitsForItAndHoldsNoOtherTableUpMeanwhile() {
        var began = new CompletableFuture<Void>();
        var ended = new CompletableFuture<Void>();
        ScanPass.Reader endless = pass -> {
            began.complete(null);
            while (pass.inTurn(() -> pass.offer(List.of(row(1))))) {
                Thread.onSpinWait();
            }
            ended.complete(null);
            return Optional.empty();
        };
        Future<?> caller = threads.submit(() -> keys(endless, 0));
        began.join();
        firstPassMayEnd.complete(null);

        assertThat(keys(table, 3)).containsExactly("k3");

        caller.cancel(true);

        assertThat(ended).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void aCostlyQueryLeavesItsPassAndHoldsNoCheapOneUp() {
        var schema = new Schema(List.of(Field.keyword("s")));
        List<QueryRow> rows = IntStream.range(0, 3_000)
                .mapToObj(n -> QueryRow.of(schema, "k" + n, Json.of(Map.of("s", "a".repeat(2_000)))))
                .toList();
        ScanPass.Reader texts = pass -> {
            passes.incrementAndGet();
            pass.inTurn(() -> pass.offer(rows));
            return Optional.of(new ScanPass.Scanned(Position.START, 0));
        };
        String slow = String.join(" OR ", Collections.nCopies(100, "s LIKE '%" + "a_".repeat(200) + "b%'"));
        Future<?> costly = threads.submit(() ->
                ReadScope.run(() -> scans.run(texts, QueryPlans.page(schema, Query.where(slow)), Position.START)));
        await().atMost(Duration.ofMinutes(1)).until(() -> passes.get() == 2);

        assertThat(scans.run(texts, QueryPlans.page(schema, Query.all()), Position.START))
                .isPresent();

        assertThat(costly.cancel(true)).isTrue();
    }

    @Test
    void aPassThatReflectedTooLittleAnswersNothing() {
        firstPassMayEnd.complete(null);

        assertThat(scans.run(table, QueryPlans.page(SCHEMA, Query.all()), new Position(6, 0)))
                .isEmpty();
    }
}

package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadBoundsTest {
    private static final Schema SCHEMA = new Schema(List.of(Field.keyword("text")));

    /** Matching this row takes hours. */
    private static final QueryRow COSTLY_ROW = QueryRow.of(SCHEMA, "k", Json.of(Map.of("text", "a".repeat(4_000_000))));

    private static final String COSTLY_QUERY = "SELECT count(*) FROM v WHERE "
            + String.join(" OR ", Collections.nCopies(100, "text LIKE '%" + "a".repeat(900) + "b'"));

    private final ByteBudget budget = new ByteBudget(1 << 20);
    private final AtomicBoolean callerHasGone = new AtomicBoolean();
    private final ReadScope scope = ReadScope.open(budget, callerHasGone::get);

    @AfterEach
    void close() {
        scope.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT text FROM v",
                "SELECT text, count(*) FROM v GROUP BY text",
                "SELECT DISTINCT lower(text) FROM v",
                "page"
            })
    void aResultIsRefusedForNowIfOthersHoldTheMemoryAndForGoodIfItCannotFit(String sql) {
        ByteBudget.Reservation others = budget.share();
        others.take(800_000);
        assertFails(Code.OVERLOADED, "try again", () -> fill(tally(sql), 20));
        assertThat(budget.used()).isEqualTo(800_000);
        others.release();
        fill(tally(sql), 20).result();
        assertThat(budget.used()).isBetween(200_000L, 500_000L);
        assertFails(Code.INVALID_QUERY, "more heap", () -> fill(tally(sql), 100));
    }

    @Test
    void rowsThatALimitDropsAndEarlierAttemptsHoldNoMemory() {
        for (int attempt = 0; attempt < 20; attempt++) {
            assertThat(fill(tally("SELECT text FROM v ORDER BY text DESC LIMIT 10"), 200)
                            .result())
                    .isInstanceOfSatisfying(
                            Rows.class, rows -> assertThat(rows.rows()).hasSize(10));
        }
    }

    @Test
    void anAbandonedTallyHoldsNoMemoryAndRefusesRowsOnAnyThread() {
        Tally<?> tally = fill(tally("SELECT text FROM v"), 20);
        scope.close();
        assertThat(budget.used()).isZero();
        assertThatThrownBy(CompletableFuture.runAsync(() -> fill(tally, 1))::join)
                .hasMessageContaining("caller has gone");
    }

    @Test
    void theTimeLimitEndsAQueryInTheMiddleOfARow() {
        scope.clock().limitTo(Duration.ofMillis(5));
        assertFails(
                Code.QUERY_TIMEOUT,
                "5 ms; simplify it",
                () -> tally(COSTLY_QUERY).add(COSTLY_ROW));
    }

    @Test
    void distinctValuesSkippedRowsAndTheValuesOfOneRowCountAgainstTheMemory() {
        assertFails(Code.INVALID_QUERY, "more heap", () -> fill(tally("SELECT count(DISTINCT text) FROM v"), 100));
        assertFails(Code.INVALID_QUERY, "more heap", () -> fill(tally("SELECT text FROM v LIMIT 1 OFFSET 99"), 100));
        assertFails(
                Code.INVALID_QUERY,
                "more heap",
                () -> tally("SELECT count(*) FROM v WHERE lower(text) = 'a'").add(COSTLY_ROW));
    }

    @Test
    void theTimeLimitEndsAnExpressionInTheMiddleOfARow() {
        QueryRow row = QueryRow.of(SCHEMA, "k", Json.of(Map.of("text", "a".repeat(500_000))));
        scope.clock().limitTo(Duration.ofMillis(5));

        assertFails(
                Code.QUERY_TIMEOUT,
                "5 ms",
                () -> tally(COSTLY_QUERY.replace("LIKE", "ILIKE")).add(row));
    }

    @Test
    void theClockStandsStillBetweenRows() {
        scope.clock().limitTo(Duration.ofDays(1));
        fill(tally("SELECT text FROM v"), 5);
        Duration spent = scope.clock().spent();
        assertThat(spent).isPositive();
        assertThat(scope.clock().spent()).isEqualTo(spent);
    }

    @Test
    void aCallerThatGoesEndsAQueryInTheMiddleOfARow() {
        callerHasGone.set(true);
        assertFails(Code.CLOSED, "caller has gone", () -> tally(COSTLY_QUERY).add(COSTLY_ROW));
    }

    @Test
    void anInterruptOfTheCallerEndsARowOnAnotherThreadAndLeavesThatOneAlone() {
        Tally<?> tally = tally(COSTLY_QUERY);
        Thread.currentThread().interrupt();
        var adding = CompletableFuture.supplyAsync(() -> {
            assertFails(Code.CLOSED, "interrupted", () -> tally.add(COSTLY_ROW));
            return Thread.currentThread().isInterrupted();
        });
        // A join would clear the flag while it waits.
        while (!adding.isDone()) {
            Thread.onSpinWait();
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(adding.join()).isFalse();
    }

    private static Tally<?> tally(String sql) {
        return sql.equals("page")
                ? QueryPlans.page(SCHEMA, Query.all()).tally()
                : Statement.parse(sql, List.of()).plan(SCHEMA).tally();
    }

    private static Tally<?> fill(Tally<?> tally, int rows) {
        for (int i = 1_000; i < 1_000 + rows; i++) {
            tally.add(QueryRow.of(SCHEMA, "k" + i, Json.of(Map.of("text", i + "x".repeat(10_000)))));
        }
        return tally;
    }

    private static void assertFails(Code code, String mention, ThrowingCallable read) {
        assertThatThrownBy(read)
                .hasMessageContaining(mention)
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}

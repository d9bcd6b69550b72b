package dev.millrace.hazelcast;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.Tally;
import dev.millrace.testkit.contract.GridContract;
import dev.millrace.testkit.contract.GridFixture;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ThreeMembersGridTest extends GridContract {
    private static final Members MEMBERS = new Members();
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static Cluster asking;
    private static Grid grid;

    @BeforeAll
    static void start() {
        Cluster[] members = {MEMBERS.add(), MEMBERS.add(), MEMBERS.add()};
        Members.settle(members);
        asking = members[1];
        grid = Grid.of(asking);
    }

    @AfterAll
    static void stop() {
        MEMBERS.close();
    }

    @Override
    protected Grid grid() {
        return grid;
    }

    @Test
    void aRefusalOnAnotherMemberKeepsItsCode() {
        GridMap map = GridFixture.fresh(grid).load(List.of()).map();
        QueryPlan<?> page = QueryPlans.page(GridFixture.SCHEMA, Query.all());

        assertFails(
                        Code.NEWER_FORMAT,
                        () -> map.run(new FromALaterRelease<>(page), GridFixture.LOADED, GridFixture.NOW))
                .contains("upgrade");
    }

    @Test
    void anInterruptStopsAnotherMembersShareInTheMiddleOfARow() {
        GridMap map = withALongNoteElsewhere();
        String like = "note LIKE '%" + "a".repeat(900) + "b'";
        Query costly = Query.where(String.join(" OR ", Collections.nCopies(100, like)));
        var query = new FutureTask<>(() -> ReadScope.query(Duration.ofDays(1), () -> run(map, costly)));
        var caller = new Thread(query);
        caller.start();
        await().atMost(PATIENCE).until(ThreeMembersGridTest::isMatching);
        caller.interrupt();
        assertThatThrownBy(query::get).hasMessageContaining("interrupted");
        await().atMost(PATIENCE).until(() -> !isMatching());

        assertFails(Code.QUERY_TIMEOUT, () -> ReadScope.query(Duration.ofMillis(50), () -> run(map, costly)));
        await().atMost(PATIENCE).until(() -> !isMatching());
    }

    @Test
    void anotherMemberRefusesAShareForWhichItHasNoMemory() {
        GridMap map = withALongNoteElsewhere();
        ByteBudget.Reservation others = ByteBudget.READS.share();
        others.take(ByteBudget.READS.largestShare());
        ReadScope roomy = ReadScope.open(new ByteBudget(1L << 30), () -> false);
        try (roomy) {
            assertFails(Code.OVERLOADED, () -> run(map, Query.all()));
            others.release();
            assertThat(run(map, Query.all()).documents()).hasSize(1);
        } finally {
            others.release();
        }
        await().atMost(PATIENCE).until(() -> ByteBudget.READS.used() == 0);
    }

    private static GridMap withALongNoteElsewhere() {
        Assignment owners = asking.assignment();
        String key = IntStream.range(0, 1_000)
                .mapToObj(i -> "k" + i)
                .filter(each -> !owners.ownerOf(each).orElseThrow().equals(owners.self()))
                .findFirst()
                .orElseThrow();
        return GridFixture.fresh(grid)
                .load(List.of(GridFixture.present(key, 1, "{\"note\":\"" + "a".repeat(1_000_000) + "\"}")))
                .map();
    }

    private static Documents<Json> run(GridMap map, Query query) {
        return map.run(QueryPlans.page(GridFixture.SCHEMA, query), GridFixture.LOADED, GridFixture.NOW)
                .orElseThrow()
                .result();
    }

    private static boolean isMatching() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(Conditions.class.getName()));
    }

    private record FromALaterRelease<R>(QueryPlan<R> plan) implements QueryPlan<R> {
        @Override
        public Schema schema() {
            return plan.schema();
        }

        @Override
        public Condition where() {
            return plan.where();
        }

        @Override
        public Optional<Seek> seek() {
            return plan.seek();
        }

        @Override
        public Tally<R> tally() {
            return plan.tally();
        }

        @Override
        public byte[] encode() {
            return new byte[] {99};
        }
    }
}

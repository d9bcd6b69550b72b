package dev.millrace.hazelcast;

import static dev.millrace.testsupport.Failures.assertFails;

import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.Tally;
import dev.millrace.testkit.contract.GridContract;
import dev.millrace.testkit.contract.GridFixture;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ThreeMembersGridTest extends GridContract {
    private static final Members MEMBERS = new Members();
    private static Grid grid;

    @BeforeAll
    static void start() {
        Cluster[] members = {MEMBERS.add(), MEMBERS.add(), MEMBERS.add()};
        Members.settle(members);
        grid = Grid.of(members[1]);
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

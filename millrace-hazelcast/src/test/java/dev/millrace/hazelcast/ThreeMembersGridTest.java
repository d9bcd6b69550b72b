package dev.millrace.hazelcast;

import dev.millrace.cluster.Cluster;
import dev.millrace.grid.Grid;
import dev.millrace.testkit.grid.GridContract;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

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
}

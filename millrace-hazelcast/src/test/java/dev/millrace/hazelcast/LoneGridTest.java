package dev.millrace.hazelcast;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.BuildInfoProvider;
import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.Tally;
import dev.millrace.testkit.contract.GridContract;
import dev.millrace.testkit.contract.GridFixture;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoneGridTest extends GridContract {
    private static final Cluster MEMBER = Cluster.builder().alone().start();

    @AfterAll
    static void stop() {
        MEMBER.close();
    }

    @Override
    protected Grid grid() {
        return Grid.of(MEMBER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tag = 'x' AND note = 'y'           | tag
            size > 1 AND tag IN ('x', 'y')     | tag
            open = true AND size BETWEEN 1 AND 2 | size
            tag = 'x' AND __key = 'k'          | __key
            tag = 'x' OR size < 3              | tag size
            tag = 'x' OR note = 'y'            | ""
            tag != 'x'                         | ""
            """)
    void theNarrowestIndexIsChosen(String condition, String fields) {
        Condition where =
                QueryPlans.page(GridFixture.SCHEMA, Query.where(condition)).where();

        assertThat(String.join(" ", GridFixture.fresh(grid()).map().indexesFor(where)))
                .isEqualTo(fields);
    }

    @Test
    void anIndexOffersOnlyTheRowsThatItFinds() {
        GridFixture map = GridFixture.fresh(grid()).load(GridFixture.numbered(1_000));

        assertThat(rowsOffered(map, "tag = 't1'")).isEqualTo(100);
        assertThat(rowsOffered(map, "size BETWEEN 10 AND 19")).isEqualTo(10);
        assertThat(rowsOffered(map, "__key = 'k1' OR size < 3")).isEqualTo(3);
        assertThat(rowsOffered(map, "note = 'x'")).isEqualTo(1_000);
    }

    @Test
    void entriesLieInAHazelcastMapWithoutBackups() {
        GridFixture map = GridFixture.fresh(grid()).load(GridFixture.numbered(500));
        HazelcastInstance hazelcast = MEMBER.unwrap(HazelcastInstance.class);

        assertThat(hazelcast.getMap(LocalMaps.PREFIX + map.name()).size()).isEqualTo(500);
        assertThat(hazelcast
                        .getConfig()
                        .findMapConfig(LocalMaps.PREFIX + map.name())
                        .getTotalBackupCount())
                .isZero();
    }

    private static int rowsOffered(GridFixture map, String condition) {
        var plan = new CountingPlan(
                QueryPlans.page(GridFixture.SCHEMA, Query.where(condition)).where());
        return map.map()
                .run(plan, GridFixture.LOADED, GridFixture.NOW)
                .orElseThrow()
                .result();
    }

    /** Counts what it is offered, whatever the filter says. */
    private record CountingPlan(Condition where) implements QueryPlan<Integer> {
        @Override
        public Schema schema() {
            return GridFixture.SCHEMA;
        }

        @Override
        public byte[] encode() {
            throw new AssertionError("a lone member sends no plan");
        }

        @Override
        public Optional<Seek> seek() {
            return Optional.empty();
        }

        @Override
        public Tally<Integer> tally() {
            return new Tally<>() {
                private int rows;

                @Override
                public boolean add(QueryRow row) {
                    rows++;
                    return true;
                }

                @Override
                public byte[] encode() {
                    throw new AssertionError("a lone member sends no tally");
                }

                @Override
                public void merge(byte[] encoded) {
                    throw new AssertionError("a lone member merges no tally");
                }

                @Override
                public Integer result() {
                    return rows;
                }
            };
        }
    }

    @Test
    void onlyATestedHazelcastStarts() {
        assertThat(BuildInfoProvider.getBuildInfo().getVersion())
                .isEqualTo(System.getProperty("millrace.hazelcast", "5.7.0"));
        System.setProperty(BuildInfoProvider.HAZELCAST_INTERNAL_OVERRIDE_VERSION, "5.6.0");
        try {
            assertFails(Code.INVALID_CONFIGURATION, Cluster.builder().alone()::start)
                    .contains("5.6.0", "5.5.0 or 5.7.0");
        } finally {
            System.clearProperty(BuildInfoProvider.HAZELCAST_INTERNAL_OVERRIDE_VERSION);
        }
    }

    @Test
    void aMemberThatLosesAThreadForWantOfMemoryHasFailed() {
        try (Cluster member = Cluster.builder().alone().start()) {
            String name = "hz." + member.unwrap(HazelcastInstance.class).getName() + ".migration";
            Thread migration = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals(name))
                    .findFirst()
                    .orElseThrow();

            migration.getUncaughtExceptionHandler().uncaughtException(migration, new OutOfMemoryError("on purpose"));

            assertThat(member.failure()).get().asString().contains("out of memory");
            assertThat(MEMBER.failure()).isEmpty();
        }
    }
}

package dev.millrace.hazelcast;

import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.Tally;
import dev.millrace.testkit.contract.GridFixture;
import java.util.Optional;
import java.util.function.Consumer;

/** A plan that tells of each row that it is offered, and may show the grid another filter than its tally applies. */
record ObservedPlan(
        QueryPlan<Documents<Json>> plan, @Override Condition where, Consumer<QueryRow> observer)
        implements QueryPlan<Documents<Json>> {
    @Override
    public Schema schema() {
        return plan.schema();
    }

    @Override
    public Optional<Seek> seek() {
        return plan.seek();
    }

    @Override
    public byte[] encode() {
        return plan.encode();
    }

    @Override
    public Tally<Documents<Json>> tally() {
        Tally<Documents<Json>> tally = plan.tally();
        return new Tally<>() {
            @Override
            public boolean add(QueryRow row) {
                observer.accept(row);
                return tally.add(row);
            }

            @Override
            public byte[] encode() {
                return tally.encode();
            }

            @Override
            public void merge(byte[] encoded) {
                tally.merge(encoded);
            }

            @Override
            public Documents<Json> result() {
                return tally.result();
            }
        };
    }

    Documents<Json> runOn(GridFixture map) {
        return map.map()
                .run(this, GridFixture.LOADED, GridFixture.NOW)
                .orElseThrow()
                .result();
    }
}

package dev.millrace.internal.plan;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import java.util.function.Supplier;

/**
 * Holds a tally to the bounds of the read that made it, whichever thread adds the rows. A read builds one result, so a new
 * tally takes over the memory of an earlier attempt's, and the result that of all its parts.
 */
final class BoundedTally<R> implements Tally<R> {
    private final ReadScope scope = ReadScope.current();
    private final Tally<R> tally;

    BoundedTally(Supplier<Tally<R>> tally) {
        scope.restart();
        this.tally = tally.get();
    }

    @Override
    public boolean add(QueryRow row) {
        scope.worked(1);
        boolean started = scope.clock().start();
        try {
            return tally.add(row);
        } finally {
            scope.clock().stop(started);
        }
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
    public R result() {
        boolean started = scope.clock().start();
        try {
            return tally.result();
        } finally {
            scope.clock().stop(started);
        }
    }
}

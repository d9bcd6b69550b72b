package dev.millrace.internal.search;

import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import java.util.function.Function;

/** Walks through all of a lookup's matches, asking the index for more only when they are needed. */
final class MatchIterator {
    private static final int LARGEST_BATCH = 1_024;

    private final Function<IndexLookup, LookupResult> index;
    private final IndexLookup lookup;
    private LookupResult batch;
    private int next;
    private int size = 4;

    MatchIterator(Function<IndexLookup, LookupResult> index, IndexLookup lookup, LookupResult first) {
        this.index = index;
        this.lookup = lookup;
        this.batch = first;
    }

    boolean hasNext() {
        if (next > 0 && next == batch.matches().size() && !batch.exhausted()) {
            batch = index.apply(lookup.from(batch.matches().get(next - 1).place(), size));
            size = Math.min(4 * size, LARGEST_BATCH);
            next = 0;
        }
        return next < batch.matches().size();
    }

    Match next() {
        return batch.matches().get(next++);
    }
}

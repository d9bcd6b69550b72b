package dev.millrace.spi.search;

import dev.millrace.spi.search.Lookup.Found;
import dev.millrace.spi.search.Lookup.Match;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks through all of a lookup's matches, asking the index for more only when they are needed. */
final class Matches {
    private static final int LARGEST_BATCH = 1_024;

    private final Function<Lookup, Found> index;
    private final Lookup lookup;
    private Found batch;
    private int next;
    private int size = 4;

    Matches(Function<Lookup, Found> index, Lookup lookup, Found first) {
        this.index = index;
        this.lookup = lookup;
        this.batch = first;
    }

    /** Returns null after the last. */
    @Nullable
    Match next() {
        if (next > 0 && next == batch.matches().size() && !batch.exhausted()) {
            batch = index.apply(lookup.from(batch.matches().get(next - 1).place(), size));
            size = Math.min(4 * size, LARGEST_BATCH);
            next = 0;
        }
        return next < batch.matches().size() ? batch.matches().get(next++) : null;
    }
}

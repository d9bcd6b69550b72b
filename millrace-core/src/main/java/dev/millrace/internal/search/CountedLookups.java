package dev.millrace.internal.search;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** One read's lookups in an index. The documents of the latest count against the read's memory. For one thread. */
final class CountedLookups {
    /** A lookup can bring 16 MiB, which is counted only once it has arrived, so few run at a time in a process. */
    private static final Semaphore TURNS =
            new Semaphore((int) Math.max(2, Math.min(64, Runtime.getRuntime().maxMemory() >> 27)));

    private static final Signal TURN_ENDED = new Signal();
    private static final Backoff PAUSES = Backoff.ofMillis(100, 100);

    /** Behind a server that hangs, reads would otherwise queue for one time-out after another. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final ReadMemory memory = ReadScope.current().memory();
    private final Function<IndexLookup, LookupResult> index;
    private long held;

    CountedLookups(Function<IndexLookup, LookupResult> index) {
        this.index = index;
    }

    /** Makes a lookup, whose documents take the place of the last one's. */
    LookupResult find(IndexLookup lookup) {
        release();
        for (var wait = new Wait(TURN_ENDED, PATIENCE, PAUSES); !TURNS.tryAcquire(); wait.pause()) {
            if (wait.isOver()) {
                throw new MillraceException(
                        Code.UNAVAILABLE,
                        Service.SEARCH,
                        "search: earlier lookups have kept this one waiting for " + PATIENCE.toSeconds()
                                + " s; check the search server's health, or give the member more heap, so that more run at a time",
                        null);
            }
        }
        try {
            LookupResult found = index.apply(lookup);
            long bytes = found.matches().stream()
                    .mapToLong(match -> match.document().size())
                    .sum();
            memory.add(bytes);
            held = bytes;
            return found;
        } finally {
            TURNS.release();
            TURN_ENDED.raise();
        }
    }

    /** Stops counting a match of the latest lookup, which the caller now counts or drops. */
    void handOver(Match match) {
        held -= match.document().size();
        memory.add(-match.document().size());
    }

    void release() {
        memory.add(-held);
        held = 0;
    }
}

package dev.millrace.server.http;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The least speed of a transfer. Time-outs on silence alone would let a trickle hold its memory for ever. */
final class Pace {
    private static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / (32 << 10);

    private long deadline;

    Pace(Duration grace) {
        deadline = System.nanoTime() + grace.toNanos();
    }

    /** Counts bytes that have moved, and returns whether the transfer is still fast enough. */
    boolean keptAfter(int bytes) {
        deadline += bytes * NANOS_PER_BYTE;
        return deadline - System.nanoTime() > 0;
    }
}

package dev.millrace.internal.follower;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Shares a part of the heap among the batches under way in this process, so that fifty views take no more than a few. */
public final class BatchMemory {

    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final int LEAST_BYTES = 64 << 10;
    private static final AtomicInteger UNDER_WAY = new AtomicInteger();

    private BatchMemory() {}

    /** Returns how many bytes a batch may hold in one of its buffers just now, if it could use so many. */
    public static int upTo(int wanted) {
        return (int) Math.min(wanted, Math.max(LEAST_BYTES, HEAP / 32 / Math.max(1, UNDER_WAY.get())));
    }

    static <T> T during(Supplier<T> batch) {
        UNDER_WAY.incrementAndGet();
        try {
            return batch.get();
        } finally {
            UNDER_WAY.decrementAndGet();
        }
    }
}

package dev.millrace.internal.concurrent;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import org.jspecify.annotations.Nullable;

/** The bytes that one read holds. It draws them from a budget as it grows, in steps, so that most rows take no shared lock. */
public final class ReadMemory {
    /** How much a read fetches from a store at a time, since it can count only what has arrived. */
    public static final int BATCH_BYTES =
            (int) Math.max(1 << 20, Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 256));

    private static final long STEP_BYTES = 8 << 10;

    private final ByteBudget.@Nullable Reservation share;
    private final long limit;
    private long used;
    private long drawn;

    /** What is held by the read around the part that runs now. */
    private long kept;

    private boolean isReleased;

    /** @param budget null to count nothing */
    ReadMemory(@Nullable ByteBudget budget) {
        this.share = budget == null ? null : budget.share();
        this.limit = budget == null ? Long.MAX_VALUE : budget.largestShare();
    }

    /** Returns what the read holds, or within a part of it, what that part does. */
    public synchronized long used() {
        return used - kept;
    }

    /**
     * Counts more bytes, or fewer if the number is negative. A read that is refused loses all that it held at once, so that
     * of several that grow together, one goes on.
     *
     * @throws MillraceException {@code overloaded} if other reads hold the memory; {@code invalid_query} if this one
     *     would not fit even alone
     */
    public synchronized void add(long bytes) {
        if (share == null || isReleased) {
            return;
        }
        used = Math.max(kept, used + bytes);
        if (used > limit) {
            dropAll();
            throw Code.INVALID_QUERY.failure(
                    "the answer needs more than the " + (limit >> 20) + " MiB of memory that one"
                            + " read may take; ask for less with a lower limit or a narrower condition, or give the member"
                            + " more heap");
        }
        if (used > drawn || drawn - used > 2 * STEP_BYTES) {
            long change = (used + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES - drawn;
            if (change < 0) {
                share.take(change);
            } else if (!share.tryTake(change)) {
                dropAll();
                throw Code.OVERLOADED.failure("other reads hold all the memory that reads may take; try again shortly,"
                        + " ask for less at a time, or give the member more heap");
            }
            drawn += change;
        }
    }

    /** Gives everything back, because what the read has gathered so far is discarded. */
    synchronized void restart() {
        if (kept > 0) {
            add(kept - used);
        } else {
            dropAll();
        }
    }

    /** Makes a restart keep what is held now, and returns what it kept before. */
    synchronized long keep() {
        long before = kept;
        kept = used;
        return before;
    }

    /** Gives back what has been taken since {@link #keep}, and undoes that. */
    synchronized void dropAllBut(long keptBefore) {
        restart();
        kept = Math.min(keptBefore, used);
    }

    private void dropAll() {
        if (share != null && drawn > 0) {
            share.release();
        }
        used = 0;
        kept = 0;
        drawn = 0;
    }

    /** Gives everything back for good. Another thread may still be adding a row, which then is not counted. */
    synchronized void release() {
        dropAll();
        isReleased = true;
    }
}

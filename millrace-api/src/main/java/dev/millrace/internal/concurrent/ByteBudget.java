package dev.millrace.internal.concurrent;

/**
 * A limit on the bytes that many requests hold together. An eighth is reserved for small requests, so that a few large
 * ones that stall do not block ordinary calls.
 */
public final class ByteBudget {
    /** What all reads of this process share, for their results and for replies that clients have yet to take. */
    public static final ByteBudget READS = new ByteBudget(Runtime.getRuntime().maxMemory() / 4);

    private static final int SMALL_BYTES = 64 << 10;

    private final long limit;
    private final long reserved;
    private long small;
    private long large;

    public ByteBudget(long limit) {
        this.limit = limit;
        this.reserved = limit / 8;
    }

    public synchronized long used() {
        return small + large;
    }

    /** Returns the most that one request can hold within the limit. */
    public long largestShare() {
        return limit - reserved;
    }

    public Reservation share() {
        return new Reservation();
    }

    /** What one request holds. */
    public final class Reservation {
        private long held;

        /** Takes more bytes if there is room. A large request that is alone may exceed the limit, so that any can succeed. */
        public boolean tryTake(long bytes) {
            synchronized (ByteBudget.this) {
                long largeOfOthers = large - largePart(held);
                long smallOfOthers = small - held + largePart(held);
                boolean fits = held + bytes <= SMALL_BYTES
                        ? small + bytes <= Math.max(reserved, limit - large)
                        : largeOfOthers == 0
                                || largeOfOthers + held + bytes <= limit - Math.max(reserved, smallOfOthers);
                if (fits) {
                    take(bytes);
                }
                return fits;
            }
        }

        /** Takes more bytes, even over the limit. A negative number gives some back. */
        public void take(long bytes) {
            synchronized (ByteBudget.this) {
                hold(held + bytes);
            }
        }

        public void release() {
            synchronized (ByteBudget.this) {
                hold(0);
            }
        }

        private void hold(long bytes) {
            long change = largePart(bytes) - largePart(held);
            large += change;
            small += bytes - held - change;
            held = bytes;
        }

        private static long largePart(long holding) {
            return holding > SMALL_BYTES ? holding : 0;
        }
    }
}

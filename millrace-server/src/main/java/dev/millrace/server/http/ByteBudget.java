package dev.millrace.server.http;

/**
 * A bound on the bytes that requests hold between them. A quarter is kept for small holders, so a few large
 * transfers that stall do not shut out ordinary calls.
 */
final class ByteBudget {
    private static final int SMALL_BYTES = 64 << 10;

    private final long limit;
    private long small;
    private long large;

    ByteBudget(long limit) {
        this.limit = limit;
    }

    synchronized long used() {
        return small + large;
    }

    Share share() {
        return new Share();
    }

    /** What one request holds. */
    final class Share {
        private long held;

        /** Takes more bytes if there is room. The only large holder may pass the bound, so nothing is too big for ever. */
        boolean tryTake(long bytes) {
            synchronized (ByteBudget.this) {
                boolean fits = held + bytes <= SMALL_BYTES
                        ? small + bytes <= limit / 4
                        : large + bytes <= limit / 4 * 3 || large == largePart(held);
                if (fits) {
                    take(bytes);
                }
                return fits;
            }
        }

        /** Takes more bytes, room or not. */
        void take(long bytes) {
            synchronized (ByteBudget.this) {
                hold(held + bytes);
            }
        }

        void release() {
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

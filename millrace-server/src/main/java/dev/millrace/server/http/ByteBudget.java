package dev.millrace.server.http;

/**
 * A limit on the bytes that all requests hold together. A quarter is reserved for small requests, so that a few large
 * transfers that stall do not block ordinary calls.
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

    Reservation share() {
        return new Reservation();
    }

    /** What one request holds. */
    final class Reservation {
        private long held;

        /** Takes more bytes if there is room. A large request that is alone may exceed the limit, so that any can succeed. */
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

        /** Takes more bytes, even over the limit. */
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

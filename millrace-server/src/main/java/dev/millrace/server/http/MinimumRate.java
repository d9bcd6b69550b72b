package dev.millrace.server.http;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The minimum speed of a transfer. With an idle timeout alone, a slow trickle could hold its memory for ever. Jetty's
 * {@code MinimumDataRateHandler} has no grace period, so it would cut off a client for one short stall.
 */
final class MinimumRate {
    private static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / (32 << 10);

    private long deadline;

    MinimumRate(Duration grace) {
        deadline = System.nanoTime() + grace.toNanos();
    }

    /** Counts transferred bytes, and throws if the transfer has fallen too far behind. */
    void check(int bytes) throws TimeoutException {
        deadline += bytes * NANOS_PER_BYTE;
        if (deadline - System.nanoTime() <= 0) {
            throw new TimeoutException("the client is too slow");
        }
    }

    /** Returns a response whose writes fail once the client has fallen too far behind. */
    Response enforcedOn(Response response) {
        return new Response.Wrapper(response.getRequest(), response) {
            @Override
            public void write(boolean last, @Nullable ByteBuffer bytes, Callback callback) {
                try {
                    check(BufferUtil.length(bytes));
                    super.write(last, bytes, callback);
                } catch (TimeoutException e) {
                    callback.failed(e);
                }
            }
        };
    }
}

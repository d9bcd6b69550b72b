package dev.millrace.server.http.message;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.wire.Protocol;
import java.time.Duration;

/**
 * The server's limits.
 *
 * @param requests being processed, for each role, so that a flood of reads delays neither writes nor operators
 * @param pages being read and serialized, for each source
 * @param items single events and documents being read and serialized, for each source
 * @param bodyBytes of request bodies, from their arrival to their answer
 * @param reads the memory for results, for replies that clients have not read yet, and for subscribers' batches
 * @param subscribers to live events, each of which holds a thread and one batch
 * @param idleTimeout how long a client may be silent in the middle of a request or a reply
 * @param queueing how long a read waits for a permit
 * @param heartbeat the longest silence on a live stream
 * @param drain how long requests in flight get to finish when the server stops
 */
public record HttpLimits(
        int connections,
        int requests,
        int pages,
        int items,
        long bodyBytes,
        ByteBudget reads,
        int subscribers,
        Duration idleTimeout,
        Duration queueing,
        Duration heartbeat,
        Duration drain) {

    /** The largest body. */
    public static final int BODY_BYTES = Protocol.BODY_BYTES;

    /** The limit on the request line and the headers together. */
    public static final int HEADER_BYTES = 32 << 10;

    private static final int MEBIBYTE = 1 << 20;

    /** Returns how many queries of one view or collection may be in flight. Many may wait for one scan of the store. */
    public int queriesOfOneSource() {
        return 4 * requests;
    }

    /** Returns how many queries may be in flight, which leaves room for other sources beside one that is flooded. */
    public int queries() {
        return queriesOfOneSource() + requests;
    }

    /** Returns how many clients may follow live queries. Each holds a connection, so half of those are left for other calls. */
    public int livePages() {
        return connections / 2;
    }

    public static HttpLimits ofHeap(long bytes) {
        int mebibytes = (int) Math.min(Math.max(bytes / MEBIBYTE, 256), 16_384);
        return new HttpLimits(
                mebibytes * 4,
                256,
                Math.max(mebibytes / 256, 2),
                mebibytes / 64,
                (long) mebibytes * MEBIBYTE / 32,
                ByteBudget.READS,
                Math.min(mebibytes / 8, 1_024),
                Duration.ofSeconds(30),
                Duration.ofSeconds(10),
                Duration.ofSeconds(5),
                Duration.ofSeconds(10));
    }
}

package dev.millrace.server.http;

import dev.millrace.limit.Limits;
import java.time.Duration;

/**
 * How much the server takes on at once. At its worst, no one kind of load holds more than a quarter of the heap.
 *
 * @param requests being worked on, for each role, so that a flood of reads holds up neither writes nor operators
 * @param pages being read and serialized, for each source, each of which may reach 16 MiB twice over
 * @param items single events and documents being read and serialized, for each source
 * @param bodyBytes of request bodies, from their arrival to their answer
 * @param replyBytes of replies that clients have yet to take
 * @param subscribers to live events, each of which holds a thread and one batch
 * @param patience how long a client may be silent in the middle of a request or a reply
 * @param queueing how long a read waits for its turn
 * @param heartbeat the longest silence on a live stream
 * @param drain how long requests in flight get to finish when the server stops
 */
record Capacity(
        int connections,
        int requests,
        int pages,
        int items,
        long bodyBytes,
        long replyBytes,
        int subscribers,
        Duration patience,
        Duration queueing,
        Duration heartbeat,
        Duration drain) {

    /** Of one body. An append at its limit fits, with its ids and in base64. */
    static final int BODY_BYTES = 2 * Limits.APPEND_BYTES;

    /** Of the request line and the headers together. */
    static final int HEADER_BYTES = 32 << 10;

    private static final int MEBIBYTE = 1 << 20;

    static Capacity ofHeap(long bytes) {
        int mebibytes = (int) Math.min(Math.max(bytes / MEBIBYTE, 256), 16_384);
        return new Capacity(
                mebibytes * 4,
                256,
                Math.max(mebibytes / 256, 2),
                mebibytes / 64,
                (long) mebibytes * MEBIBYTE / 16,
                (long) mebibytes * MEBIBYTE / 8,
                Math.min(mebibytes / 8, 1_024),
                Duration.ofSeconds(30),
                Duration.ofSeconds(10),
                Duration.ofSeconds(5),
                Duration.ofSeconds(10));
    }
}

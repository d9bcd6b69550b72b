package dev.millrace.internal.source;

import dev.millrace.internal.event.SourceEvents;
import dev.millrace.json.Json;
import dev.millrace.log.NewEvent;
import dev.millrace.log.StreamId;
import java.util.zip.CRC32C;

/**
 * Checksums of the rows that one database's writers have in the log, in a small share of the heap. They can show that a row has changed, which
 * spares reading its last event. They never show that it has not. For one thread at a time.
 */
final class RecentRows {
    private static final int MOST_SLOTS =
            (int) Long.highestOneBit(Math.min(1 << 22, Runtime.getRuntime().maxMemory() / 512));
    private static final int WAYS = 4;
    private static final long NONE = 0;

    private final CRC32C crc = new CRC32C();

    /** Hashes of streams' ids. */
    private long[] streams = new long[1 << 10];

    private int[] checksums = new int[streams.length];
    private int taken;

    /** Returns whether the stream's last event is known to be a row other than this. */
    boolean hasOtherRow(StreamId stream, Json row) {
        int slot = slotOf(hash(stream));
        return slot >= 0 && checksums[slot] != checksum(row);
    }

    /** Notes a stream's new last event. */
    void put(StreamId stream, NewEvent last) {
        long hash = hash(stream);
        int slot = slotOf(hash);
        if (slot >= 0) {
            streams[slot] = NONE;
            taken--;
        }
        if (last.type().equals(SourceEvents.WRITTEN)) {
            if (2 * taken > streams.length && streams.length < MOST_SLOTS) {
                grow();
            }
            insert(hash, checksum(last.payload().json()));
        }
    }

    private int slotOf(long hash) {
        for (int way = 0; way < WAYS; way++) {
            if (streams[place(hash, way)] == hash) {
                return place(hash, way);
            }
        }
        return -1;
    }

    /** Takes the place of another if none is free. */
    private void insert(long hash, int checksum) {
        int way = 0;
        while (way < WAYS - 1 && streams[place(hash, way)] != NONE) {
            way++;
        }
        int slot = place(hash, way);
        taken += streams[slot] == NONE ? 1 : 0;
        streams[slot] = hash;
        checksums[slot] = checksum;
    }

    private void grow() {
        long[] oldStreams = streams;
        int[] oldChecksums = checksums;
        streams = new long[2 * oldStreams.length];
        checksums = new int[streams.length];
        taken = 0;
        for (int slot = 0; slot < oldStreams.length; slot++) {
            if (oldStreams[slot] != NONE) {
                insert(oldStreams[slot], oldChecksums[slot]);
            }
        }
    }

    private int place(long hash, int way) {
        return ((int) (hash >>> Integer.SIZE) + way) & (streams.length - 1);
    }

    private int checksum(Json row) {
        crc.reset();
        crc.update(row.bytes());
        return (int) crc.getValue();
    }

    private static long hash(StreamId stream) {
        long hash = 0;
        for (int i = 0; i < stream.value().length(); i++) {
            hash = (hash + stream.value().charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash | 1;
    }
}

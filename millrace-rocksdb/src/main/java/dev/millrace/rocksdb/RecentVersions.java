package dev.millrace.rocksdb;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** The last versions of recently written streams, packed into two arrays: a map would take four times the memory. For one thread. */
final class RecentVersions {
    static final long UNKNOWN = Long.MIN_VALUE;

    private static final int FIRST_BYTES = 1 << 14;
    private static final int BYTES_PER_SLOT = 16;
    private static final int WAYS = 16;
    private static final int HEADER_BYTES = Long.BYTES + Short.BYTES;
    private static final int NONE = 0;

    private final long mostBytes;

    /** Each entry is a version, the length of the stream's id, and the id. */
    private ByteBuffer entries = ByteBuffer.allocate(FIRST_BYTES).position(NONE + 1);

    /** Each slot has the hash of an id in its upper half, and the offset of its entry in the lower. */
    private long[] slots = new long[FIRST_BYTES / BYTES_PER_SLOT];

    /** @param mostBytes for the entries, which begin afresh when they reach it. The slots take half as much again */
    RecentVersions(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    long get(byte[] stream) {
        int offset = find(stream, hash(stream));
        return offset == NONE ? UNKNOWN : entries.getLong(offset);
    }

    void put(byte[] stream, long version) {
        int hash = hash(stream);
        int offset = find(stream, hash);
        if (offset != NONE) {
            entries.putLong(offset, version);
            return;
        }
        if (entries.remaining() < HEADER_BYTES + stream.length) {
            makeRoom();
        }
        link((long) hash << Integer.SIZE | entries.position());
        entries.putLong(version).putShort((short) stream.length).put(stream);
    }

    void clear() {
        entries.position(NONE + 1);
        Arrays.fill(slots, NONE);
    }

    private int find(byte[] stream, int hash) {
        for (int way = 0; way < WAYS && slots[place(hash, way)] != NONE; way++) {
            long slot = slots[place(hash, way)];
            if (hashIn(slot) == hash && isEntryOf((int) slot, stream)) {
                return (int) slot;
            }
        }
        return NONE;
    }

    private boolean isEntryOf(int offset, byte[] stream) {
        int start = offset + HEADER_BYTES;
        return Arrays.equals(
                entries.array(), start, start + entries.getShort(offset + Long.BYTES), stream, 0, stream.length);
    }

    /** Takes the place of another if none is free. */
    private void link(long slot) {
        int way = 0;
        while (way < WAYS - 1 && slots[place(hashIn(slot), way)] != NONE) {
            way++;
        }
        slots[place(hashIn(slot), way)] = slot;
    }

    private void makeRoom() {
        if (2L * entries.capacity() > mostBytes) {
            clear();
            return;
        }
        long[] linked = slots;
        var more = ByteBuffer.allocate(2 * entries.capacity());
        slots = new long[2 * linked.length];
        entries = more.put(entries.flip());
        Arrays.stream(linked).filter(slot -> slot != NONE).forEach(this::link);
    }

    private int place(int hash, int way) {
        return (hash + way) & (slots.length - 1);
    }

    private static int hashIn(long slot) {
        return (int) (slot >> Integer.SIZE);
    }

    private static int hash(byte[] stream) {
        var crc = new CRC32C();
        crc.update(stream);
        return (int) crc.getValue();
    }
}

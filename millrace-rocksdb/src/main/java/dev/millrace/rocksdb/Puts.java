package dev.millrace.rocksdb;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.WriteBatch;

/**
 * Builds a batch of puts in Java, since a native call for each takes a quarter of a large append's time. The bytes are
 * those of a record of RocksDB's write-ahead log, whose form cannot change: 8 for a sequence number, 4 for the count, and
 * for each put a tag, its family, and its key and value after their lengths.
 */
final class Puts {
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    private static final byte PUT_IN_FAMILY = 5;
    private static final int MOST_FRAMING_BYTES = 16;

    private final List<Put> puts = new ArrayList<>();
    private int mostBytes = HEADER_BYTES;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Put(int family, byte[] key, byte[] value) {}

    /** @param family what {@link ColumnFamilyHandle#getID} gives */
    void add(int family, byte[] key, byte[] value) {
        puts.add(new Put(family, key, value));
        mostBytes += MOST_FRAMING_BYTES + key.length + value.length;
    }

    /** Returns a batch that the caller must close. */
    WriteBatch toBatch() {
        ByteBuffer out = ByteBuffer.allocate(mostBytes).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(0).putInt(puts.size());
        for (Put put : puts) {
            putVarint(out.put(PUT_IN_FAMILY), put.family);
            putVarint(out, put.key.length).put(put.key);
            putVarint(out, put.value.length).put(put.value);
        }
        return new WriteBatch(Arrays.copyOf(out.array(), out.position()));
    }

    private static ByteBuffer putVarint(ByteBuffer out, int number) {
        int rest = number;
        for (; rest > 0x7F; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        return out.put((byte) rest);
    }
}

package dev.millrace.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Maps ids to partitions. The mapping is part of every stored format, and never changes. */
public final class Partitions {
    public static final int COUNT = 256;

    private Partitions() {}

    /** Returns the partition of a key or id: its {@link #hash}, floor modulo 256. */
    public static int of(String id) {
        return Math.floorMod(hash(id), COUNT);
    }

    /** Returns MurmurHash3 (x86, 32 bits, seed 0) of the id's UTF-8 bytes. */
    static int hash(String id) {
        ByteBuffer bytes = ByteBuffer.wrap(id.getBytes(UTF_8)).order(ByteOrder.LITTLE_ENDIAN);
        int hash = 0;
        while (bytes.remaining() >= Integer.BYTES) {
            hash = Integer.rotateLeft(hash ^ scramble(bytes.getInt()), 13) * 5 + 0xe6546b64;
        }
        int tail = 0;
        for (int shift = 0; bytes.hasRemaining(); shift += Byte.SIZE) {
            tail |= Byte.toUnsignedInt(bytes.get()) << shift;
        }
        hash ^= scramble(tail) ^ bytes.limit();
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }

    private static int scramble(int block) {
        return Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
    }
}

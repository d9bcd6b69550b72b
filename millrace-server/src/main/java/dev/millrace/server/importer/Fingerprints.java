package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.stream.Stream;

/**
 * A map from 64-bit hashes to longs, in about 12 bytes an entry while all values are 0 and 24 otherwise. It is split
 * into parts that grow one at a time, so growing never needs twice the memory.
 */
public final class Fingerprints {
    public static final long ABSENT = Long.MIN_VALUE;

    private static final int PARTS = 256;
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Fingerprints::sha256);

    private final Part[] parts =
            Stream.generate(() -> new Part(16)).limit(PARTS).toArray(Part[]::new);

    /** Returns the SHA-256 of a text. */
    static ByteBuffer digest(String text) {
        return ByteBuffer.wrap(SHA_256.get().digest(text.getBytes(UTF_8)));
    }

    public static long of(String text) {
        return digest(text).getLong();
    }

    public long get(long hash) {
        Part part = parts[(int) hash & (PARTS - 1)];
        return part.valueAt(part.find(key(hash)));
    }

    /** Returns the value before, or {@link #ABSENT}. */
    public long put(long hash, long value) {
        int index = (int) hash & (PARTS - 1);
        if (parts[index].isCrowded()) {
            parts[index] = parts[index].grown();
        }
        return parts[index].put(key(hash), value);
    }

    /** Zero marks a free slot. The lowest bit has chosen the part already, so nothing is lost by setting it. */
    private static long key(long hash) {
        return hash | 1;
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Part {
        private final long[] keys;
        private long[] values = {};
        private int size;

        Part(int slots) {
            keys = new long[slots];
        }

        int find(long key) {
            int slot = (int) (((key >>> 32) * keys.length) >>> 32);
            while (keys[slot] != 0 && keys[slot] != key) {
                slot = slot + 1 == keys.length ? 0 : slot + 1;
            }
            return slot;
        }

        long valueAt(int slot) {
            return keys[slot] == 0 ? ABSENT : values.length == 0 ? 0 : values[slot];
        }

        long put(long key, long value) {
            int slot = find(key);
            long before = valueAt(slot);
            size += keys[slot] == 0 ? 1 : 0;
            keys[slot] = key;
            if (value != 0 && values.length == 0) {
                values = new long[keys.length];
            }
            if (values.length > 0) {
                values[slot] = value;
            }
            return before;
        }

        boolean isCrowded() {
            return size >= keys.length / 5 * 4;
        }

        Part grown() {
            var larger = new Part(keys.length + keys.length / 2);
            for (int slot = 0; slot < keys.length; slot++) {
                if (keys[slot] != 0) {
                    larger.put(keys[slot], valueAt(slot));
                }
            }
            return larger;
        }
    }
}

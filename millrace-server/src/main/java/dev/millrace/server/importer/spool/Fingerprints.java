package dev.millrace.server.importer.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A map from 64-bit hashes to longs. It takes at most 2 MiB of the heap, and beyond that lies in temporary files. It is
 * split into segments that grow one at a time, and values take no room while they are all 0.
 */
public final class Fingerprints {
    public static final long ABSENT = Long.MIN_VALUE;

    private static final int SEGMENTS = 32;
    private static final int HEAP_SLOTS = 4_096;
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Fingerprints::sha256);

    private final Segment[] segments =
            Stream.generate(() -> new Segment(16)).limit(SEGMENTS).toArray(Segment[]::new);

    /** Returns the SHA-256 of a text. */
    public static ByteBuffer digest(String text) {
        return ByteBuffer.wrap(SHA_256.get().digest(text.getBytes(UTF_8)));
    }

    public static long of(String text) {
        return digest(text).getLong();
    }

    public long get(long hash) {
        Segment segment = segments[(int) hash & (SEGMENTS - 1)];
        return segment.valueAt(segment.find(key(hash)));
    }

    public boolean has(long hash) {
        return get(hash) != ABSENT;
    }

    public long size() {
        long size = 0;
        for (Segment segment : segments) {
            size += segment.size;
        }
        return size;
    }

    /** Changes a count, which begins at 0. */
    public void add(long hash, long amount) {
        put(hash, Math.max(0, get(hash)) + amount);
    }

    /** Returns the value before, or {@link #ABSENT}. */
    public long put(long hash, long value) {
        int index = (int) hash & (SEGMENTS - 1);
        if (segments[index].isCrowded()) {
            segments[index] = segments[index].grown();
        }
        return segments[index].put(key(hash), value);
    }

    /** Zero marks a free slot. The lowest bit has chosen the segment already, so nothing is lost by setting it. */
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

    private static final class Segment {
        private final int slots;
        private final LongBuffer keys;
        private @Nullable LongBuffer values;
        private int size;

        Segment(int slots) {
            this.slots = slots;
            keys = zeros();
        }

        int find(long key) {
            int slot = (int) (((key >>> 32) * slots) >>> 32);
            while (keys.get(slot) != 0 && keys.get(slot) != key) {
                slot = slot + 1 == slots ? 0 : slot + 1;
            }
            return slot;
        }

        long valueAt(int slot) {
            return keys.get(slot) == 0 ? ABSENT : values == null ? 0 : values.get(slot);
        }

        long put(long key, long value) {
            int slot = find(key);
            long before = valueAt(slot);
            size += keys.get(slot) == 0 ? 1 : 0;
            keys.put(slot, key);
            if (value != 0 && values == null) {
                values = zeros();
            }
            if (values != null) {
                values.put(slot, value);
            }
            return before;
        }

        boolean isCrowded() {
            return size >= slots / 4 * 3;
        }

        Segment grown() {
            var larger = new Segment(2 * slots);
            for (int slot = 0; slot < slots; slot++) {
                if (keys.get(slot) != 0) {
                    larger.put(keys.get(slot), valueAt(slot));
                }
            }
            return larger;
        }

        private LongBuffer zeros() {
            return slots <= HEAP_SLOTS ? LongBuffer.allocate(slots) : TempFiles.longs(slots);
        }
    }
}

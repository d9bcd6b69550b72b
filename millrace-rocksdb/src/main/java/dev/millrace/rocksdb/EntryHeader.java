package dev.millrace.rocksdb;

import dev.millrace.document.NewEntry;
import dev.millrace.document.StoredEntry;
import dev.millrace.json.Json;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;

/**
 * What is stored before a collection's document, and can be read without it. Times are epoch milliseconds.
 *
 * @param expiresAt {@link #NEVER} if the entry does not expire
 */
record EntryHeader(long writtenAt, long expiresAt, UUID id) {
    static final int BYTES = 4 * Long.BYTES;
    static final long NEVER = Long.MAX_VALUE;

    static EntryHeader of(NewEntry entry) {
        Instant expiresAt = entry.expiresAt();
        return new EntryHeader(
                entry.writtenAt().toEpochMilli(), expiresAt == null ? NEVER : expiresAt.toEpochMilli(), entry.id());
    }

    static EntryHeader read(byte[] value) {
        ByteBuffer bytes = ByteBuffer.wrap(value);
        return new EntryHeader(bytes.getLong(), bytes.getLong(), new UUID(bytes.getLong(), bytes.getLong()));
    }

    static StoredEntry entry(String key, byte[] value) {
        EntryHeader header = read(value);
        return new StoredEntry(
                key,
                Json.trusted(Arrays.copyOfRange(value, BYTES, value.length)),
                header.expiresAt == NEVER ? null : Instant.ofEpochMilli(header.expiresAt),
                header.tag());
    }

    byte[] before(Json document) {
        return ByteBuffer.allocate(BYTES + document.size())
                .putLong(writtenAt)
                .putLong(expiresAt)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .put(document.bytes())
                .array();
    }

    String tag() {
        return id.toString();
    }

    boolean hasExpired(Instant now) {
        return expiresAt <= now.toEpochMilli();
    }
}

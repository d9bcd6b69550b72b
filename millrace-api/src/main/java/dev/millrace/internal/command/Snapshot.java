package dev.millrace.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;

/**
 * An entity's state after one of its events.
 *
 * <p>Stored big-endian: a byte for the format, which is 2; the fingerprint's 36 characters; the event's version; its position as 8
 * and 4 bytes; {@code latest} as 8 bytes of seconds and 4 of nanoseconds; then the state's JSON.
 *
 * @param fingerprint stands for everything, but the events, that the state depends on
 * @param latest the highest {@code recordedAt} of the events up to there
 */
record Snapshot(String fingerprint, Version version, Position position, Instant latest, Json state) {

    private static final byte FORMAT = 2;
    private static final int FINGERPRINT_BYTES = 36;
    private static final int HEADER_BYTES = 1 + FINGERPRINT_BYTES + 3 * Long.BYTES + 2 * Integer.BYTES;

    /** Returns nothing for a snapshot of another format. */
    static Optional<Snapshot> decode(byte[] stored) {
        ByteBuffer in = ByteBuffer.wrap(stored);
        if (stored.length <= HEADER_BYTES || in.get() != FORMAT) {
            return Optional.empty();
        }
        in.position(1 + FINGERPRINT_BYTES);
        return Optional.of(new Snapshot(
                new String(stored, 1, FINGERPRINT_BYTES, UTF_8),
                new Version(in.getLong()),
                new Position(in.getLong(), in.getInt()),
                Instant.ofEpochSecond(in.getLong(), in.getInt()),
                Json.trusted(Arrays.copyOfRange(stored, HEADER_BYTES, stored.length))));
    }

    byte[] encode() {
        return ByteBuffer.allocate(HEADER_BYTES + state.size())
                .put(FORMAT)
                .put(fingerprint.getBytes(UTF_8))
                .putLong(version.value())
                .putLong(position.major())
                .putInt(position.minor())
                .putLong(latest.getEpochSecond())
                .putInt(latest.getNano())
                .put(state.bytes())
                .array();
    }
}

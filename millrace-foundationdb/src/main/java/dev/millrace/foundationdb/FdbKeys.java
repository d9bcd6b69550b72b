package dev.millrace.foundationdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.ByteArrayUtil;
import com.apple.foundationdb.tuple.Tuple;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Posting;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * The log's keys below its directory, format 2. A stamp is a versionstamp of 12 bytes, and is the event's position.
 *
 * <pre>
 * ("log", 0, name)                     the format, the log's id, counters of appends and notices, and how far types are indexed
 * ("log", 1) stamp, piece, pieces      a piece of the event's version and body
 * ("log", 2, stream, version)          a pointer: stamp and size
 * ("log", 3, stream, event id)         a pointer
 * ("log", 4) stamp                     nothing; marks the last event of a commit, whose stamp tells their number
 * ("log", 5, hash of a stream)         never stored; writers of that stream conflict on it
 * ("log", 6) hash of a tag, stamp      a {@link Posting}'s value
 * ("log", 7) hash of a tag, of a type  never stored; see {@link TagConflicts}
 * ("log", 8, key, piece)               a piece of a snapshot
 * ("log", 9, name, piece)              a piece of a record: its stamp and its JSON
 * </pre>
 */
final class FdbKeys {
    static final int STAMP_BYTES = 12;
    static final int PIECE_BYTES = 100_000;

    private final Subspace meta;
    private final Subspace events;
    private final Subspace versions;
    private final Subspace ids;
    private final Subspace commits;
    private final Subspace conflicts;
    private final Subspace postings;
    private final Subspace tagConflicts;
    private final Subspace snapshots;
    private final Subspace records;

    FdbKeys(Subspace directory) {
        Subspace log = directory.get("log");
        meta = log.get(0);
        events = log.get(1);
        versions = log.get(2);
        ids = log.get(3);
        commits = log.get(4);
        conflicts = log.get(5);
        postings = log.get(6);
        tagConflicts = log.get(7);
        snapshots = log.get(8);
        records = log.get(9);
    }

    static int pieces(int size) {
        return (size + PIECE_BYTES - 1) / PIECE_BYTES;
    }

    static ByteBuffer putStamp(ByteBuffer out, Position stamp) {
        return out.putLong(stamp.major()).putInt(stamp.minor());
    }

    static Position stamp(ByteBuffer in) {
        return new Position(in.getLong(), in.getInt());
    }

    /** Returns the stamp that follows the subspace's prefix in a key. */
    static Position stamp(Subspace subspace, byte[] key) {
        return stamp(ByteBuffer.wrap(key).position(subspace.getKey().length));
    }

    /** Returns the subspace's prefix, then the stamp, then the rest. */
    static byte[] key(Subspace subspace, Position stamp, byte... rest) {
        byte[] prefix = subspace.getKey();
        return putStamp(
                        ByteBuffer.allocate(prefix.length + STAMP_BYTES + rest.length)
                                .put(prefix),
                        stamp)
                .put(rest)
                .array();
    }

    byte[] format() {
        return meta.pack("format");
    }

    /** Every transaction reads this key. Each format has its own, so a migration stops the processes that still run. */
    byte[] id(int format) {
        return meta.pack(format == 1 ? "id" : "id" + format);
    }

    byte[] appendCounter() {
        return meta.pack("bell");
    }

    byte[] noticeCounter() {
        return meta.pack("notices");
    }

    Subspace snapshots() {
        return snapshots;
    }

    Subspace records() {
        return records;
    }

    byte[] typesIndexed() {
        return meta.pack("types");
    }

    /** A hash keeps an append with many long tags within a transaction's size. A clash only adds candidates. */
    Subspace postings(String tag) {
        byte[] hash = ByteBuffer.allocate(Long.BYTES)
                .putLong(UUID.nameUUIDFromBytes(tag.getBytes(UTF_8)).getLeastSignificantBits())
                .array();
        return new Subspace(ByteArrayUtil.join(postings.getKey(), hash));
    }

    /** Cuts a value into pieces that FoundationDB can store. */
    static List<byte[]> cut(byte[] value) {
        return IntStream.range(0, pieces(value.length))
                .mapToObj(piece -> Arrays.copyOfRange(
                        value, piece * PIECE_BYTES, Math.min((piece + 1) * PIECE_BYTES, value.length)))
                .toList();
    }

    Subspace tagConflicts() {
        return tagConflicts;
    }

    Subspace snapshot(String key) {
        return snapshots.get(key);
    }

    Subspace events() {
        return events;
    }

    Subspace commits() {
        return commits;
    }

    byte[] piece(Position stamp, int piece, int pieces) {
        return key(events, stamp, (byte) piece, (byte) pieces);
    }

    Subspace versions() {
        return versions;
    }

    Subspace versions(StreamId stream) {
        return versions.get(stream.value());
    }

    byte[] eventId(StreamId stream, String eventId) {
        return ids.pack(Tuple.from(stream.value(), eventId));
    }

    /** It is short because conflict ranges count towards a transaction's 10 MB. A clash only costs a retry. */
    byte[] conflict(StreamId stream) {
        return conflicts.pack(stream.value().hashCode());
    }
}

package dev.millrace.foundationdb;

import com.apple.foundationdb.KeyValue;
import com.apple.foundationdb.ReadTransaction;
import com.apple.foundationdb.StreamingMode;
import com.apple.foundationdb.async.AsyncIterator;
import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.ByteArrayUtil;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.Removal;
import dev.millrace.spi.log.TagScan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads the log within one transaction. */
record FdbReader(ReadTransaction transaction, FdbKeys layout) implements TagScan.LogState {
    /** A transaction has five seconds, so a large page takes several. */
    static final int MAX_BYTES = 2 << 20;

    private static final int MAX_PIECES = FdbKeys.pieces(2 * Limits.EVENT_BYTES);
    private static final int COUNTED_COMMITS = 10_001;
    private static final int INDEX_MASK = 0xffff;

    @Override
    public Position head() {
        List<KeyValue> last =
                transaction.getRange(layout.commits().range(), 1, true).asList().join();
        return last.isEmpty()
                ? Position.START
                : FdbKeys.stamp(layout.commits(), last.get(0).getKey());
    }

    long countAfter(Position position) {
        Subspace commits = layout.commits();
        List<KeyValue> rows = transaction
                .getRange(FdbKeys.key(commits, position.next()), commits.range().end, COUNTED_COMMITS)
                .asList()
                .join();
        long count = 0;
        for (KeyValue row : rows) {
            Position last = FdbKeys.stamp(commits, row.getKey());
            int inCommit = (last.minor() & INDEX_MASK) + 1;
            count += last.major() == position.major() ? Math.min(inCommit, last.minor() - position.minor()) : inCommit;
        }
        if (rows.size() < COUNTED_COMMITS) {
            return count;
        }
        // Commit versions advance with time, so this takes the rest to have been written at the same rate.
        long first = FdbKeys.stamp(commits, rows.get(0).getKey()).major();
        long reached =
                FdbKeys.stamp(commits, rows.get(rows.size() - 1).getKey()).major();
        return Math.round(count * (head().major() - first + 1.0) / (reached - first + 1));
    }

    List<Event> log(Position from, Direction direction, int maxEvents, int maxBytes) {
        Subspace events = layout.events();
        boolean isBackward = direction == Direction.BACKWARD;
        byte[] begin = isBackward ? events.range().begin : FdbKeys.key(events, from);
        byte[] end = isBackward ? FdbKeys.key(events, from, (byte) 0xff) : events.range().end;
        int rowLimit = Math.min(maxEvents, Limits.PAGE_ITEMS) + MAX_PIECES;
        AsyncIterator<KeyValue> rows = transaction
                .getRange(begin, end, rowLimit, isBackward, StreamingMode.WANT_ALL)
                .iterator();
        var read = new EventBuffer(maxEvents, Math.min(maxBytes, MAX_BYTES));
        List<byte[]> pieces = new ArrayList<>();
        while (read.hasRoom() && rows.hasNext()) {
            KeyValue row = rows.next();
            byte[] key = row.getKey();
            pieces.add(isBackward ? 0 : pieces.size(), row.getValue());
            if (pieces.size() == key[key.length - 1]) {
                read.add(assemble(FdbKeys.stamp(events, key), pieces));
                pieces.clear();
            }
        }
        return read.events();
    }

    List<Event> stream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        Subspace versions = layout.versions(stream);
        boolean isBackward = direction == Direction.BACKWARD;
        byte[] begin = isBackward ? versions.range().begin : versions.pack(from.value());
        byte[] end = isBackward ? ByteArrayUtil.keyAfter(versions.pack(from.value())) : versions.range().end;
        List<byte[]> pointers =
                transaction
                        .getRange(begin, end, Math.min(maxEvents, Limits.PAGE_ITEMS), isBackward)
                        .asList()
                        .join()
                        .stream()
                        .map(KeyValue::getValue)
                        .toList();
        return follow(pointers, maxBytes);
    }

    /** Reads a bounded number of pointers, so a page ends early at a long stream. */
    List<StreamId> streams(String prefix, String after, int limit) {
        Subspace versions = layout.versions();
        byte[] packed = versions.pack(prefix);
        // A packed text ends with a zero.
        byte[] first = Arrays.copyOf(packed, packed.length - 1);
        byte[] beyond = versions.get(after).range().end;
        byte[] begin = Arrays.compareUnsigned(first, beyond) > 0 ? first : beyond;
        byte[] end = ByteArrayUtil.strinc(first);
        return Arrays.compareUnsigned(begin, end) >= 0
                ? List.of()
                : transaction.getRange(begin, end, Limits.PAGE_ITEMS).asList().join().stream()
                        .map(row -> versions.unpack(row.getKey()).getString(0))
                        .distinct()
                        .limit(limit)
                        .map(StreamId::new)
                        .toList();
    }

    /** Fetches, all at once, the events of as many of the pointers as fit; at least of one. */
    List<Event> follow(List<byte[]> pointers, int maxBytes) {
        List<Supplier<Event>> fetches = new ArrayList<>();
        int bytesLeft = Math.max(1, Math.min(maxBytes, MAX_BYTES));
        for (int i = 0; i < pointers.size() && bytesLeft > 0; i++) {
            ByteBuffer pointer = ByteBuffer.wrap(pointers.get(i));
            Position stamp = FdbKeys.stamp(pointer);
            int size = pointer.getInt();
            List<CompletableFuture<byte[]>> pieces = IntStream.range(0, FdbKeys.pieces(size))
                    .mapToObj(piece -> transaction.get(layout.piece(stamp, piece, FdbKeys.pieces(size))))
                    .toList();
            fetches.add(() ->
                    assemble(stamp, pieces.stream().map(CompletableFuture::join).toList()));
            bytesLeft -= size;
        }
        return fetches.stream().map(Supplier::get).toList();
    }

    @Override
    public Supplier<List<Posting>> postings(String tag, Position from, int limit) {
        Subspace postings = layout.postings(tag);
        CompletableFuture<List<KeyValue>> rows = transaction
                .getRange(FdbKeys.key(postings, from), postings.range().end, limit)
                .asList();
        return () -> rows.join().stream()
                .map(row -> Posting.of(FdbKeys.stamp(postings, row.getKey()), row.getValue()))
                .toList();
    }

    @Override
    public Supplier<Boolean> hasEventAt(Position position) {
        CompletableFuture<List<KeyValue>> first = pieces(position, 1);
        return () -> !first.join().isEmpty();
    }

    @Override
    public List<Event> eventsAt(List<Position> positions) {
        List<CompletableFuture<Optional<Event>>> fetches = positions.stream()
                .map(position -> pieces(position, MAX_PIECES)
                        .thenApply(rows -> rows.isEmpty()
                                ? Optional.<Event>empty()
                                : Optional.of(assemble(
                                        position,
                                        rows.stream().map(KeyValue::getValue).toList()))))
                .toList();
        return fetches.stream().flatMap(fetch -> fetch.join().stream()).toList();
    }

    @Override
    public List<Event> eventsFrom(Position from, int maxEvents) {
        return log(from, Direction.FORWARD, maxEvents, MAX_BYTES);
    }

    Position typesIndexedThrough() {
        byte[] through = transaction.get(layout.typesIndexed()).join();
        return through == null ? Position.START : FdbKeys.stamp(ByteBuffer.wrap(through));
    }

    /** Reads a value that is stored in pieces. */
    static Optional<byte[]> joined(ReadTransaction transaction, Subspace stored) {
        List<byte[]> pieces = transaction.getRange(stored.range()).asList().join().stream()
                .map(KeyValue::getValue)
                .toList();
        return pieces.isEmpty() ? Optional.empty() : Optional.of(ByteArrayUtil.join(new byte[0], pieces));
    }

    /** Returns the position of the last event of {@link Removal#FENCE}, or the log's start. Nothing after it has been deleted. */
    Position fence() {
        List<KeyValue> last = transaction
                .getRange(layout.versions(Removal.FENCE).range(), 1, true)
                .asList()
                .join();
        return last.isEmpty()
                ? Position.START
                : FdbKeys.stamp(ByteBuffer.wrap(last.get(0).getValue()));
    }

    CompletableFuture<Long> lastVersion(StreamId stream) {
        Subspace versions = layout.versions(stream);
        return transaction
                .getRange(versions.range(), 1, true)
                .asList()
                .thenApply(last -> last.isEmpty()
                        ? Batch.NO_VERSION
                        : versions.unpack(last.get(0).getKey()).getLong(0));
    }

    /** Gives the pointer to the event with an id, or null. */
    CompletableFuture<byte[]> pointer(StreamId stream, String eventId) {
        return transaction.get(layout.eventId(stream, eventId));
    }

    private CompletableFuture<List<KeyValue>> pieces(Position stamp, int limit) {
        return transaction
                .getRange(FdbKeys.key(layout.events(), stamp), FdbKeys.key(layout.events(), stamp, (byte) 0xff), limit)
                .asList();
    }

    private static Event assemble(Position stamp, List<byte[]> pieces) {
        ByteBuffer value =
                ByteBuffer.wrap(pieces.size() == 1 ? pieces.get(0) : ByteArrayUtil.join(new byte[0], pieces));
        return EventCodec.decode(new Version(value.getLong()), stamp, value);
    }
}

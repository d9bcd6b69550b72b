package dev.millrace.foundationdb;

import com.apple.foundationdb.MutationType;
import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.subspace.Subspace;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.TagScan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The writing of one batch, through as many tries as the retry loop makes. */
final class BatchWrite {
    private static final byte[] ONE = {1, 0, 0, 0, 0, 0, 0, 0};

    private final FdbKeys layout;
    private final Batch batch;
    private boolean mayHaveCommitted;

    BatchWrite(FdbKeys layout, Batch batch) {
        this.layout = layout;
        this.batch = batch;
    }

    /** Adds the batch to a transaction if its conditions hold, and returns what gives its places after the commit. */
    Optional<Supplier<List<Place>>> tryIn(Transaction transaction) {
        var reads = new FdbReader(transaction.snapshot(), layout);
        List<CompletableFuture<Long>> lastReads = batch.guards().stream()
                .map(guard -> reads.lastVersion(guard.stream()))
                .toList();
        List<CompletableFuture<byte[]>> duplicates = batch.entries().stream()
                .filter(entry -> mayHaveCommitted || !entry.isIdFresh())
                .map(entry -> reads.pointer(batch.streamOf(entry), entry.id()))
                .toList();
        long[] lasts = lastReads.stream().mapToLong(CompletableFuture::join).toArray();
        if (!TagScan.admits(reads, batch.absent())
                || duplicates.stream().anyMatch(pointer -> pointer.join() != null)
                || !IntStream.range(0, lasts.length)
                        .allMatch(i -> batch.guards().get(i).admits(lasts[i]))) {
            return Optional.empty();
        }
        for (Batch.Guard guard : batch.guards()) {
            transaction.addReadConflictKey(layout.conflict(guard.stream()));
        }
        batch.entries().stream()
                .map(batch::streamOf)
                .distinct()
                .forEach(stream -> transaction.addWriteConflictKey(layout.conflict(stream)));
        TagConflicts.add(transaction, layout.tagConflicts(), batch);
        // Until the commit fills in their first ten bytes, the stamps are just the events' indexes.
        List<Place> places = batch.places(lasts, i -> new Position(0, i));
        for (int i = 0; i < places.size(); i++) {
            put(transaction, batch.entries().get(i), places.get(i));
        }
        Position last = places.get(places.size() - 1).position();
        setStampedKey(transaction, layout.commits(), FdbKeys.key(layout.commits(), last), new byte[0]);
        transaction.mutate(MutationType.ADD, layout.appendCounter(), ONE);
        if (batch.hasNotice()) {
            transaction.mutate(MutationType.ADD, layout.noticeCounter(), ONE);
        }
        mayHaveCommitted = true;
        CompletableFuture<byte[]> commit = transaction.getVersionstamp();
        return Optional.of(() -> {
            Position first = FdbKeys.stamp(ByteBuffer.wrap(Arrays.copyOf(commit.join(), FdbKeys.STAMP_BYTES)));
            return batch.places(lasts, i -> new Position(first.major(), first.minor() + i));
        });
    }

    private void put(Transaction transaction, Batch.Entry entry, Place place) {
        byte[] value = ByteBuffer.allocate(Long.BYTES + entry.body().length)
                .putLong(place.version().value())
                .put(entry.body())
                .array();
        List<byte[]> pieces = FdbKeys.cut(value);
        for (int i = 0; i < pieces.size(); i++) {
            setStampedKey(
                    transaction, layout.events(), layout.piece(place.position(), i, pieces.size()), pieces.get(i));
        }
        ByteBuffer pointer =
                FdbKeys.putStamp(ByteBuffer.allocate(FdbKeys.STAMP_BYTES + Integer.BYTES), place.position());
        byte[] stamped = withStampAt(0, pointer.putInt(value.length).array());
        StreamId stream = batch.streamOf(entry);
        for (byte[] key :
                List.of(layout.versions(stream).pack(place.version().value()), layout.eventId(stream, entry.id()))) {
            transaction.options().setNextWriteNoWriteConflictRange();
            transaction.mutate(MutationType.SET_VERSIONSTAMPED_VALUE, key, stamped);
        }
        for (String tag : entry.tags()) {
            Subspace postings = layout.postings(tag);
            setStampedKey(
                    transaction,
                    postings,
                    FdbKeys.key(postings, place.position()),
                    Posting.value(entry.type(), value.length));
        }
    }

    private static void setStampedKey(Transaction transaction, Subspace subspace, byte[] key, byte[] value) {
        transaction.options().setNextWriteNoWriteConflictRange();
        transaction.mutate(MutationType.SET_VERSIONSTAMPED_KEY, withStampAt(subspace.getKey().length, key), value);
    }

    /** Appends the offset at which the commit is to write its versionstamp. */
    static byte[] withStampAt(int offset, byte[] bytes) {
        return ByteBuffer.allocate(bytes.length + Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(bytes)
                .putInt(offset)
                .array();
    }
}

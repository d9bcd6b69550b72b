package dev.millrace.foundationdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.directory.DirectoryLayer;
import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.Tuple;
import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.LogFailures;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.Removal;
import dev.millrace.spi.log.TagScan;
import dev.millrace.task.Registration;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The log on FoundationDB. Positions are versionstamps, so their order is that of the commits. See {@link FdbKeys}. */
final class FdbLog implements LogStore {
    private static final int FORMAT = 2;
    private static final int INSPECTED_AT_ONCE = 32;

    private final Transactions transactions;
    private final FdbKeys layout;
    private final AppendWatch watch;
    private final AtomicLong noticeMark = new AtomicLong();
    private final String id;

    FdbLog(Transactions transactions, Subspace directory) {
        this.transactions = transactions;
        layout = new FdbKeys(directory);
        watch = new AppendWatch(transactions, layout.appendCounter());
        id = transactions.run(this::identify);
    }

    static FdbLog open(Transactions transactions, Deployment deployment) {
        return new FdbLog(
                transactions,
                transactions.run(transaction -> DirectoryLayer.getDefault()
                        .createOrOpen(transaction, List.of(deployment.name()))
                        .join()));
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Position head() {
        return reading(FdbReader::head);
    }

    @Override
    public List<Event> read(Position from, Direction direction, int maxEvents, int maxBytes) {
        return reading(reads -> reads.log(from, direction, maxEvents, maxBytes));
    }

    @Override
    public List<StreamId> streams(String prefix, String after, int limit) {
        return reading(reads -> reads.streams(prefix, after, limit));
    }

    @Override
    public List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        return reading(reads -> reads.stream(stream, from, direction, maxEvents, maxBytes));
    }

    @Override
    public long countAfter(Position position) {
        return reading(reads -> reads.countAfter(position));
    }

    @Override
    public Registration onAppend(Runnable listener) {
        return watch.add(listener);
    }

    @Override
    public Optional<List<Place>> write(Batch batch) {
        Optional<List<Place>> places =
                inThisLog(new BatchWrite(layout, batch)::tryIn).map(Supplier::get);
        if (places.isPresent()) {
            watch.tell();
        }
        return places;
    }

    @Override
    public Map<StreamId, Version> inspect(Map<StreamId, Set<String>> ids, Consumer<Event> found) {
        Map<StreamId, Version> lasts = new HashMap<>();
        List<Position> places = reading(reads -> {
            Map<StreamId, CompletableFuture<Long>> lastReads = new HashMap<>();
            List<CompletableFuture<byte[]>> duplicates = new ArrayList<>();
            ids.forEach((stream, wanted) -> {
                lastReads.put(stream, reads.lastVersion(stream));
                wanted.forEach(eventId -> duplicates.add(reads.pointer(stream, eventId)));
            });
            lastReads.forEach((stream, last) -> {
                if (last.join() != Batch.NO_VERSION) {
                    lasts.put(stream, new Version(last.join()));
                }
            });
            return duplicates.stream()
                    .map(CompletableFuture::join)
                    .filter(Objects::nonNull)
                    .map(pointer -> FdbKeys.stamp(ByteBuffer.wrap(pointer)))
                    .toList();
        });
        // The bodies may come from later transactions, which find an event blanked or deleted at worst.
        for (int done = 0; done < places.size(); done += INSPECTED_AT_ONCE) {
            List<Position> next = places.subList(done, Math.min(done + INSPECTED_AT_ONCE, places.size()));
            reading(reads -> reads.eventsAt(next)).forEach(found);
        }
        return lasts;
    }

    @Override
    public Matches find(List<Clause> clauses, int maxEvents, int maxBytes) {
        return reading(reads -> TagScan.find(reads, clauses, maxEvents, Math.min(maxBytes, FdbReader.MAX_BYTES)));
    }

    @Override
    public Position typesIndexedThrough() {
        return reading(FdbReader::typesIndexedThrough);
    }

    @Override
    public void indexTypes(Position after, List<Event> events) {
        Position last = events.get(events.size() - 1).position();
        inThisLog(transaction -> {
            var reads = new FdbReader(transaction, layout);
            if (!reads.typesIndexedThrough().equals(after)
                    || !reads.hasEventAt(last).get()) {
                return false;
            }
            for (Event event : events) {
                transaction.options().setNextWriteNoWriteConflictRange();
                transaction.set(
                        FdbKeys.key(layout.postings(Clause.tagOfType(event.type())), event.position()),
                        Posting.value(event.type(), event.size()));
            }
            transaction.set(
                    layout.typesIndexed(),
                    FdbKeys.putStamp(ByteBuffer.allocate(FdbKeys.STAMP_BYTES), last)
                            .array());
            return true;
        });
    }

    @Override
    public Optional<byte[]> readSnapshot(String key) {
        return inThisLog(transaction -> FdbReader.joined(transaction.snapshot(), layout.snapshot(key)));
    }

    @Override
    public void saveSnapshot(String key, byte[] snapshot, long mark) {
        Subspace stored = layout.snapshot(key);
        List<byte[]> pieces = FdbKeys.cut(snapshot);
        inThisLog(transaction -> {
            if (number(transaction.get(layout.noticeCounter()).join()) != mark) {
                return false;
            }
            transaction.clear(stored.range());
            for (int i = 0; i < pieces.size(); i++) {
                transaction.set(stored.pack(i), pieces.get(i));
            }
            return true;
        });
    }

    @Override
    public void dropSnapshots() {
        inThisLog(transaction -> {
            transaction.clear(layout.snapshots().range());
            return true;
        });
    }

    @Override
    public Catalog records() {
        return new FdbRecords(transactions, layout.records());
    }

    @Override
    public boolean remove(Position fence, List<Removal> removals) {
        return inThisLog(transaction -> new FdbRemoval(transaction, layout).run(fence, removals));
    }

    @Override
    public long noticeMark() {
        return noticeMark.get();
    }

    /** A deleted event leaves no trace, so once any has been deleted, every earlier position counts. */
    @Override
    public boolean hasEventAt(Position position) {
        return reading(reads -> reads.hasEventAt(position).get()
                || (!position.equals(Position.START) && reads.fence().isAfter(position)));
    }

    @Override
    public void close() {
        watch.close();
        transactions.close();
    }

    private <T> T reading(Function<FdbReader, T> work) {
        return inThisLog(transaction -> work.apply(new FdbReader(transaction.snapshot(), layout)));
    }

    /** Reads the log's id and its mark beside the work's own reads, so that they cost no round trip. */
    private <T> T inThisLog(Function<Transaction, T> work) {
        return transactions.run(transaction -> {
            CompletableFuture<byte[]> found = transaction.get(layout.id(FORMAT));
            CompletableFuture<byte[]> notices = transaction.snapshot().get(layout.noticeCounter());
            T result = work.apply(transaction);
            noticeMark.accumulateAndGet(number(notices.join()), Math::max);
            if (!Arrays.equals(found.join(), id.getBytes(UTF_8))) {
                throw LogFailures.replaced("its FoundationDB directory");
            }
            return result;
        });
    }

    /** Keys that were copied from another cluster keep its stamps, and new events would land before them, unread. */
    private void checkNotAheadOfCluster(Transaction transaction) {
        long last = new FdbReader(transaction.snapshot(), layout).head().major();
        if (last > transaction.getReadVersion().join()) {
            throw Code.LOG_MISMATCH.failure(
                    "the log in FoundationDB has events of a later version than its cluster has reached, as after a copy "
                            + "from another cluster; run `advanceversion " + last + "` in fdbcli");
        }
    }

    /** Returns the log's id, having created or migrated the log if need be. */
    private String identify(Transaction transaction) {
        byte[] stored = transaction.get(layout.format()).join();
        int format = stored == null ? 0 : (int) Tuple.fromBytes(stored).getLong(0);
        Limits.checkFormat("the log in FoundationDB", format, FORMAT);
        checkNotAheadOfCluster(transaction);
        noticeMark.set(number(transaction.get(layout.noticeCounter()).join()));
        byte[] identity = stored == null
                ? UUID.randomUUID().toString().getBytes(UTF_8)
                : transaction.get(layout.id(format)).join();
        if (format < FORMAT) {
            transaction.clear(layout.id(format));
            transaction.set(layout.id(FORMAT), identity);
            transaction.set(layout.format(), Tuple.from(FORMAT).pack());
        }
        return new String(identity, UTF_8);
    }

    private static long number(byte @Nullable [] counter) {
        return counter == null
                ? 0
                : ByteBuffer.wrap(counter).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }
}

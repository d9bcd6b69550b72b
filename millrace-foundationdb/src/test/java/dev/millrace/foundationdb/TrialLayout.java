package dev.millrace.foundationdb;

import com.apple.foundationdb.KeyValue;
import com.apple.foundationdb.MutationType;
import com.apple.foundationdb.ReadTransaction;
import com.apple.foundationdb.StreamingMode;
import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.Tuple;
import com.apple.foundationdb.tuple.Versionstamp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One way to lay out a global subspace and a stream subspace, on the bare client, which counts what it moves. */
final class TrialLayout {
    private static final byte[] NOTHING = {};

    private final Subspace global;
    private final Subspace streams;
    private final boolean isBodyGlobal;
    private final boolean isPointerInKey;

    long bytes;
    long requests;

    /** Waits for the server that follow one another; requests that are sent together count once. */
    long roundTrips;

    TrialLayout(Subspace directory, boolean isBodyGlobal, boolean isPointerInKey) {
        this.isBodyGlobal = isBodyGlobal;
        this.isPointerInKey = isPointerInKey;
        Subspace own = directory.get((isBodyGlobal ? 2 : 0) + (isPointerInKey ? 1 : 0));
        global = own.get(0);
        streams = own.get(1);
    }

    void append(Transaction transaction, int index, String stream, long version, byte[] body) {
        Tuple stamp = Tuple.from(Versionstamp.incomplete(index));
        Tuple place = Tuple.from(stream, version);
        // The body's subspace holds both names of the event, since a reader needs both.
        if (isBodyGlobal) {
            put(transaction, global, stamp, place.add(body));
            put(transaction, streams, isPointerInKey ? place.addAll(stamp) : place, isPointerInKey ? null : stamp);
        } else {
            put(transaction, streams, place, stamp.add(body));
            put(transaction, global, isPointerInKey ? stamp.addAll(place) : stamp, isPointerInKey ? null : place);
        }
    }

    int readLog(ReadTransaction transaction, int limit) {
        List<KeyValue> rows = range(transaction, global, limit);
        return isBodyGlobal ? rows.size() : follow(transaction, rows, global, 1, streams);
    }

    int readStream(ReadTransaction transaction, String stream, int limit) {
        List<KeyValue> rows = range(transaction, streams.get(stream), limit);
        return isBodyGlobal ? follow(transaction, rows, streams, 2, global) : rows.size();
    }

    @Override
    public String toString() {
        return "body in " + (isBodyGlobal ? "global" : "stream") + ", pointer in " + (isPointerInKey ? "key" : "value");
    }

    private void put(Transaction transaction, Subspace subspace, Tuple key, @Nullable Tuple value) {
        boolean isKeyStamped = key.hasIncompleteVersionstamp();
        byte[] packedKey = isKeyStamped ? subspace.packWithVersionstamp(key) : subspace.pack(key);
        byte[] packedValue = value == null ? NOTHING : isKeyStamped ? value.pack() : value.packWithVersionstamp();
        transaction.mutate(
                isKeyStamped ? MutationType.SET_VERSIONSTAMPED_KEY : MutationType.SET_VERSIONSTAMPED_VALUE,
                packedKey,
                packedValue);
        bytes += packedKey.length + packedValue.length;
    }

    private List<KeyValue> range(ReadTransaction transaction, Subspace subspace, int limit) {
        List<KeyValue> rows = transaction
                .getRange(subspace.range(), limit, false, StreamingMode.WANT_ALL)
                .asList()
                .join();
        requests++;
        roundTrips++;
        rows.forEach(row -> bytes += row.getKey().length + row.getValue().length);
        return rows;
    }

    private int follow(ReadTransaction transaction, List<KeyValue> rows, Subspace from, int ownKeyItems, Subspace to) {
        List<CompletableFuture<byte[]>> bodies = new ArrayList<>();
        for (KeyValue row : rows) {
            List<Object> items =
                    (isPointerInKey ? from.unpack(row.getKey()) : Tuple.fromBytes(row.getValue())).getItems();
            byte[] key = to.pack(Tuple.fromList(items.subList(isPointerInKey ? ownKeyItems : 0, items.size())));
            bytes += key.length;
            bodies.add(transaction.get(key));
        }
        requests += bodies.size();
        roundTrips++;
        bodies.forEach(body -> bytes += body.join().length);
        return bodies.size();
    }
}

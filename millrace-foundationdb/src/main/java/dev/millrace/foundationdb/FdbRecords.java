package dev.millrace.foundationdb;

import com.apple.foundationdb.KeyValue;
import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.subspace.Subspace;
import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The records beside the log. There are few, so a listing reads them all. */
record FdbRecords(Transactions transactions, Subspace records) implements Catalog {

    @Override
    public Optional<Stamped> get(String name) {
        return transactions.run(transaction -> read(transaction, name));
    }

    @Override
    public Map<String, Stamped> list(String prefix) {
        return transactions.run(transaction -> {
            Map<String, Stamped> found = new TreeMap<>();
            for (KeyValue row : transaction.getRange(records.range()).asList().join()) {
                String name = records.unpack(row.getKey()).getString(0);
                if (name.startsWith(prefix)) {
                    found.computeIfAbsent(name, first -> read(transaction, name).orElseThrow());
                }
            }
            return found;
        });
    }

    @Override
    public boolean compareAndSet(String name, long expectedStamp, Json value) {
        List<byte[]> pieces = FdbKeys.cut(ByteBuffer.allocate(Long.BYTES + value.size())
                .putLong(expectedStamp + 1)
                .put(value.bytes())
                .array());
        return transactions.run(transaction -> {
            if (read(transaction, name).map(Stamped::stamp).orElse(ABSENT) != expectedStamp) {
                return false;
            }
            transaction.clear(records.get(name).range());
            for (int i = 0; i < pieces.size(); i++) {
                transaction.set(records.get(name).pack(i), pieces.get(i));
            }
            return true;
        });
    }

    @Override
    public void delete(String name) {
        transactions.run(transaction -> {
            transaction.clear(records.get(name).range());
            return true;
        });
    }

    private Optional<Stamped> read(Transaction transaction, String name) {
        return FdbReader.joined(transaction, records.get(name))
                .map(stored -> new Stamped(
                        ByteBuffer.wrap(stored).getLong(),
                        Json.trusted(Arrays.copyOfRange(stored, Long.BYTES, stored.length))));
    }
}

package dev.millrace.rocksdb;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps each record as its stamp and then its JSON. */
record RocksCatalog(RocksDirectory rocks, KeyPrefix space, KeyLocks locks) implements Catalog {

    @Override
    public Optional<Stamped> get(String name) {
        return rocks.read(open -> Optional.ofNullable(open.db().get(space.key(name))))
                .map(RocksCatalog::read);
    }

    @Override
    public Map<String, Stamped> list(String prefix) {
        var found = new TreeMap<String, Stamped>();
        KeyPrefix.walk(rocks, space.key(prefix), space.end(), row -> {
            String name = space.text(row.key(), 0);
            if (name.startsWith(prefix)) {
                found.put(name, read(row.value()));
            }
            return name.startsWith(prefix);
        });
        return found;
    }

    @Override
    public boolean compareAndSet(String name, long expectedStamp, Json value) {
        byte[] record = ByteBuffer.allocate(Long.BYTES + value.size())
                .putLong(expectedStamp + 1)
                .put(value.bytes())
                .array();
        return locks.holding(
                List.of(name),
                () -> get(name).map(Stamped::stamp).orElse(ABSENT) == expectedStamp && write(name, record));
    }

    @Override
    public void delete(String name) {
        locks.holding(List.of(name), () -> write(name, null));
    }

    private boolean write(String name, byte @Nullable [] record) {
        return rocks.write(open -> {
            open.commit(space.key(name), record);
            return true;
        });
    }

    private static Stamped read(byte[] record) {
        return new Stamped(
                ByteBuffer.wrap(record).getLong(), Json.trusted(Arrays.copyOfRange(record, Long.BYTES, record.length)));
    }
}

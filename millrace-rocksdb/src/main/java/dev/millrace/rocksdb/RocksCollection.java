package dev.millrace.rocksdb;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.ChangeRelay;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.PageBuilder;
import dev.millrace.document.StoredEntry;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** A collection's entries, and beside them those that expire, in order of time. */
final class RocksCollection implements CollectionStore {
    private final RocksDirectory rocks;
    private final KeyPrefix entries;
    private final KeyPrefix expiries;
    private final KeyLocks locks = new KeyLocks();
    private final ChangeRelay relay = new ChangeRelay();

    RocksCollection(RocksDirectory rocks, String name) {
        this.rocks = rocks;
        String spelling = CollectionSpellings.find(rocks, name);
        this.entries = KeyPrefix.entries(spelling);
        this.expiries = KeyPrefix.expiries(spelling);
    }

    @Override
    public void get(Collection<String> keys, Consumer<StoredEntry> receiver) {
        for (String key : keys) {
            rocks.read(open -> Optional.ofNullable(open.db().get(entries.key(key))))
                    .ifPresent(value -> receiver.accept(EntryHeader.entry(key, value)));
        }
    }

    @Override
    public List<String> put(List<NewEntry> batch) {
        Map<String, NewEntry> byKey = batch.stream().collect(Collectors.toMap(NewEntry::key, entry -> entry));
        write(byKey.keySet(), held -> true, byKey);
        return batch.stream().map(entry -> EntryHeader.of(entry).tag()).toList();
    }

    @Override
    public Optional<String> putIf(NewEntry entry, @Nullable String seenTag) {
        return write(List.of(entry.key()), hasTag(seenTag), Map.of(entry.key(), entry))
                ? Optional.of(EntryHeader.of(entry).tag())
                : Optional.empty();
    }

    @Override
    public void delete(String key) {
        write(List.of(key), Optional::isPresent, Map.of());
    }

    @Override
    public boolean deleteIf(String key, String seenTag) {
        return write(List.of(key), hasTag(seenTag), Map.of());
    }

    @Override
    public Slice scan(@Nullable String cursor, int maxEntries, int maxBytes) {
        var page = new PageBuilder<StoredEntry>(maxEntries, maxBytes);
        KeyPrefix.walk(rocks, cursor == null ? entries.start() : entries.key(cursor + '\0'), entries.end(), row -> {
            StoredEntry entry = EntryHeader.entry(entries.text(row.key(), 0), row.value());
            page.add(entry, entry.document().size());
            return page.hasRoom();
        });
        return new Slice(page.items(), page.lastIfFull().map(StoredEntry::key).orElse(null));
    }

    @Override
    public List<String> newest(int count, Instant now) {
        Comparator<Map.Entry<String, Long>> oldestFirst = Map.Entry.comparingByValue();
        var newest = new PriorityQueue<>(oldestFirst);
        byte[] start = new byte[EntryHeader.BYTES];
        KeyPrefix.walk(rocks, entries.start(), entries.end(), row -> {
            row.value(start);
            EntryHeader header = EntryHeader.read(start);
            if (!header.hasExpired(now)) {
                newest.add(Map.entry(entries.text(row.key(), 0), header.writtenAt()));
            }
            if (newest.size() > count) {
                newest.remove();
            }
            return true;
        });
        return newest.stream()
                .sorted(oldestFirst.reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public int sweep(Instant now, int limit) {
        var keys = new ArrayList<String>();
        KeyPrefix.walk(rocks, expiries.start(), expiryKey(now.toEpochMilli() + 1, ""), row -> {
            keys.add(expiries.text(row.key(), Long.BYTES));
            return keys.size() < limit;
        });
        write(keys, held -> held.isPresent() && held.get().hasExpired(now), Map.of());
        return keys.size();
    }

    @Override
    public ChangeFeed changes(@Nullable String token, Runnable wake) {
        return relay.open(wake);
    }

    /** Replaces or else removes each key whose entry passes a test, in one synced write, and says whether any did. */
    private boolean write(
            Collection<String> keys, Predicate<Optional<EntryHeader>> test, Map<String, NewEntry> replacements) {
        RocksDirectory.RocksWork<Boolean> work = open -> {
            var changed = new ArrayList<String>();
            try (var batch = new WriteBatch()) {
                for (String key : keys) {
                    Optional<EntryHeader> held = headerOf(open, key);
                    if (test.test(held)) {
                        long heldExpiry = held.map(EntryHeader::expiresAt).orElse(EntryHeader.NEVER);
                        replace(batch, key, heldExpiry, replacements.get(key));
                        changed.add(key);
                    }
                }
                if (!changed.isEmpty()) {
                    open.commit(batch);
                    relay.changed(changed);
                }
            }
            return !changed.isEmpty();
        };
        return locks.holding(keys, () -> rocks.write(work));
    }

    private void replace(WriteBatch batch, String key, long heldExpiry, @Nullable NewEntry entry)
            throws RocksDBException {
        if (heldExpiry != EntryHeader.NEVER) {
            batch.delete(expiryKey(heldExpiry, key));
        }
        if (entry == null) {
            batch.delete(entries.key(key));
            return;
        }
        EntryHeader header = EntryHeader.of(entry);
        batch.put(entries.key(key), header.before(entry.document()));
        if (header.expiresAt() != EntryHeader.NEVER) {
            batch.put(expiryKey(header.expiresAt(), key), new byte[0]);
        }
    }

    private Optional<EntryHeader> headerOf(OpenRocks open, String key) throws RocksDBException {
        byte[] start = new byte[EntryHeader.BYTES];
        return open.db().get(entries.key(key), start) == RocksDB.NOT_FOUND
                ? Optional.empty()
                : Optional.of(EntryHeader.read(start));
    }

    private byte[] expiryKey(long millis, String key) {
        // With the sign bit flipped, times before 1970 sort first.
        return expiries.key(
                ByteBuffer.allocate(Long.BYTES).putLong(millis ^ Long.MIN_VALUE).array(), key);
    }

    private static Predicate<Optional<EntryHeader>> hasTag(@Nullable String tag) {
        return held -> held.map(EntryHeader::tag).equals(Optional.ofNullable(tag));
    }
}

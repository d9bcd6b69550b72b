package dev.millrace.testsupport;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.ChangeRelay;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.PageBuilder;
import dev.millrace.document.StoredEntry;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

final class MemoryCollection implements CollectionStore {
    private final NavigableMap<String, NewEntry> entries = new TreeMap<>();
    private final ChangeRelay relay = new ChangeRelay();

    @Override
    public void get(Collection<String> keys, Consumer<StoredEntry> receiver) {
        keys.forEach(key -> held(key).ifPresent(receiver));
    }

    @Override
    public synchronized List<String> put(List<NewEntry> batch) {
        batch.forEach(entry -> entries.put(entry.key(), entry));
        relay.changed(batch.stream().map(NewEntry::key).toList());
        return batch.stream().map(entry -> stored(entry).tag()).toList();
    }

    @Override
    public synchronized Optional<String> putIf(NewEntry entry, @Nullable String seenTag) {
        return isAsSeen(entry.key(), seenTag) ? Optional.of(put(List.of(entry)).get(0)) : Optional.empty();
    }

    @Override
    public synchronized void delete(String key) {
        entries.remove(key);
        relay.changed(List.of(key));
    }

    @Override
    public synchronized boolean deleteIf(String key, String seenTag) {
        boolean isAsSeen = isAsSeen(key, seenTag);
        if (isAsSeen) {
            delete(key);
        }
        return isAsSeen;
    }

    @Override
    public synchronized Slice scan(@Nullable String cursor, int maxEntries, int maxBytes) {
        var page = new PageBuilder<StoredEntry>(maxEntries, maxBytes);
        (cursor == null ? entries : entries.tailMap(cursor, false))
                .values().stream()
                        .takeWhile(entry -> page.hasRoom())
                        .forEachOrdered(entry ->
                                page.add(stored(entry), entry.document().size()));
        return new Slice(page.items(), page.lastIfFull().map(StoredEntry::key).orElse(null));
    }

    @Override
    public synchronized List<String> newest(int count, Instant now) {
        return entries.values().stream()
                .filter(entry -> !stored(entry).hasExpired(now))
                .sorted(Comparator.comparing(NewEntry::writtenAt).reversed())
                .limit(count)
                .map(NewEntry::key)
                .toList();
    }

    @Override
    public synchronized int sweep(Instant now, int limit) {
        List<NewEntry> expired = entries.values().stream()
                .filter(entry -> stored(entry).hasExpired(now))
                .limit(limit)
                .toList();
        expired.forEach(entry -> delete(entry.key()));
        return expired.size();
    }

    @Override
    public ChangeFeed changes(@Nullable String token, Runnable wake) {
        return relay.open(wake);
    }

    private synchronized Optional<StoredEntry> held(String key) {
        return Optional.ofNullable(entries.get(key)).map(MemoryCollection::stored);
    }

    private boolean isAsSeen(String key, @Nullable String seenTag) {
        return held(key).map(StoredEntry::tag).equals(Optional.ofNullable(seenTag));
    }

    private static StoredEntry stored(NewEntry entry) {
        return new StoredEntry(
                entry.key(), entry.document(), entry.expiresAt(), entry.id().toString());
    }
}

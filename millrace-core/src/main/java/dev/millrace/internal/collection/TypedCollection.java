package dev.millrace.internal.collection;

import static java.util.Objects.requireNonNull;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.Put;
import dev.millrace.document.StoredEntry;
import dev.millrace.internal.json.Mapping;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A collection as its user sees it, with documents of one type. */
record TypedCollection<T>(OpenCollection collection, Class<T> type, Mapping mapping) implements DocumentCollection<T> {
    static Entry<Json> entry(StoredEntry stored) {
        return new Entry<>(stored.key(), stored.document(), stored.expiresAt(), stored.tag());
    }

    @Override
    public Optional<Entry<T>> get(String key) {
        return collection.reader().get(key, false).map(this::typed);
    }

    @Override
    public Optional<Entry<T>> getFresh(String key) {
        return collection.reader().get(key, true).map(this::typed);
    }

    @Override
    public Entry<T> put(Put<T> put) {
        return collection.writer().put(put, null, this::encode);
    }

    @Override
    public Entry<T> put(Put<T> put, Precondition condition) {
        return collection.writer().put(put, requireNonNull(condition), this::encode);
    }

    @Override
    public void putAll(List<Put<T>> puts) {
        collection.writer().putAll(puts, this::encode);
    }

    @Override
    public void delete(String key) {
        collection.writer().delete(key, null);
    }

    @Override
    public void delete(String key, Precondition condition) {
        collection.writer().delete(key, requireNonNull(condition));
    }

    @Override
    public Documents<T> query(Query query) {
        return collection.reader().query(query).map(document -> mapping.read(document, type));
    }

    @Override
    public Entries<T> scan(@Nullable String cursor, int limit) {
        Entries<Json> page = collection.reader().scan(cursor, limit);
        return new Entries<>(page.entries().stream().map(this::typed).toList(), page.cursor());
    }

    private Json encode(T document) {
        return mapping.write(document, type).json();
    }

    private Entry<T> typed(Entry<Json> entry) {
        return new Entry<>(entry.key(), mapping.read(entry.document(), type), entry.expiresAt(), entry.etag());
    }
}

package dev.millrace.collection;

import static java.util.Objects.requireNonNull;

import dev.millrace.document.StoredEntry;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A collection as its user sees it, with documents of one type. */
final class Handle<T> implements DocumentCollection<T> {
    private final OpenCollection collection;
    private final Class<T> type;

    Handle(OpenCollection collection, Class<T> type) {
        this.collection = collection;
        this.type = type;
    }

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
        return collection.writer().put(put, null);
    }

    @Override
    public Entry<T> put(Put<T> put, Precondition condition) {
        return collection.writer().put(put, requireNonNull(condition));
    }

    @Override
    public void putAll(List<Put<T>> puts) {
        collection.writer().putAll(puts);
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
        return collection.reader().query(query).map(document -> document.as(type));
    }

    @Override
    public Entries<T> scan(@Nullable String cursor, int limit) {
        Entries<Json> page = collection.reader().scan(cursor, limit);
        return new Entries<>(page.entries().stream().map(this::typed).toList(), page.cursor());
    }

    private Entry<T> typed(Entry<Json> entry) {
        return new Entry<>(entry.key(), entry.document().as(type), entry.expiresAt(), entry.etag());
    }
}

package dev.millrace;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.Put;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a collection's queries and scans within the memory for reads, and under the time limit. */
record BoundedCollection<T>(DocumentCollection<T> collection, QueryRunner queries) implements DocumentCollection<T> {
    @Override
    public Optional<Entry<T>> get(String key) {
        return collection.get(key);
    }

    @Override
    public Optional<Entry<T>> getFresh(String key) {
        return collection.getFresh(key);
    }

    @Override
    public Entry<T> put(Put<T> put) {
        return collection.put(put);
    }

    @Override
    public Entry<T> put(Put<T> put, Precondition condition) {
        return collection.put(put, condition);
    }

    @Override
    public void putAll(List<Put<T>> puts) {
        collection.putAll(puts);
    }

    @Override
    public void delete(String key) {
        collection.delete(key);
    }

    @Override
    public void delete(String key, Precondition condition) {
        collection.delete(key, condition);
    }

    @Override
    public Documents<T> query(Query query) {
        return queries.run(query, collection::query);
    }

    @Override
    public Entries<T> scan(@Nullable String cursor, int limit) {
        return ReadScope.run(() -> collection.scan(cursor, limit));
    }
}

package dev.millrace;

import dev.millrace.index.Hits;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewReader;
import java.time.Duration;
import java.util.Optional;

/** Runs a view's queries and searches within the memory for reads, and under the time limit. */
record BoundedReader<T>(ViewReader<T> reader, Duration timeLimit) implements ViewReader<T> {
    @Override
    public ViewReader<T> after(After freshness) {
        return new BoundedReader<>(reader.after(freshness), timeLimit);
    }

    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        return reader.getVersioned(key);
    }

    @Override
    public Documents<T> query(Query query) {
        return ReadScope.query(timeLimit, () -> reader.query(query));
    }

    @Override
    public Hits<T> search(String text, Query query) {
        return ReadScope.query(timeLimit, () -> reader.search(text, query));
    }
}

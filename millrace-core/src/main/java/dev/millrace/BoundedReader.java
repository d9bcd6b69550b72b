package dev.millrace;

import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.log.AsOf;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import dev.millrace.view.DocumentReader;
import dev.millrace.view.Live;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewReader;
import java.util.Optional;
import java.util.concurrent.Flow;

/** Runs a view's queries and searches within the memory for reads, and under the time limit. */
record BoundedReader<T>(ViewReader<T> reader, QueryRunner queries) implements ViewReader<T> {
    @Override
    public ViewReader<T> after(After freshness) {
        return new BoundedReader<>(reader.after(freshness), queries);
    }

    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        return reader.getVersioned(key);
    }

    @Override
    public DocumentReader<T> asOf(AsOf moment) {
        DocumentReader<T> past = reader.asOf(moment);
        return key -> queries.run(() -> past.getVersioned(key));
    }

    @Override
    public Documents<T> query(Query query) {
        return queries.run(query, reader::query);
    }

    @Override
    public Hits<T> search(Search search) {
        return queries.run(search.query(), spelt -> reader.search(search.among(spelt)));
    }

    @Override
    public Flow.Publisher<Live<Documents<T>>> live(Query query) {
        return reader.live(queries.spelt(query));
    }

    @Override
    public Flow.Publisher<Live<Hits<T>>> live(Search search) {
        return reader.live(search.among(queries.spelt(search.query())));
    }
}

package dev.millrace.internal.view.live;

import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.view.read.RoutedReader;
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

/** Gives a view's reader its live queries. */
public record LiveReader<T>(RoutedReader<T> reader, LiveQueries queries) implements ViewReader<T> {
    @Override
    public ViewReader<T> after(After freshness) {
        return new LiveReader<>(reader.after(freshness), queries);
    }

    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        return reader.getVersioned(key);
    }

    @Override
    public DocumentReader<T> asOf(AsOf moment) {
        return reader.asOf(moment);
    }

    @Override
    public Documents<T> query(Query query) {
        return reader.query(query).decode();
    }

    @Override
    public Hits<T> search(Search search) {
        return reader.search(search).decode();
    }

    @Override
    public Flow.Publisher<Live<Documents<T>>> live(Query query) {
        var request = new LiveRequest<Documents<T>>(
                reader.probeFor(query),
                query,
                query,
                after -> reader.after(after).query(query));
        return subscriber -> queries.subscribe(request, reader.freshness(), subscriber);
    }

    @Override
    public Flow.Publisher<Live<Hits<T>>> live(Search search) {
        var request = new LiveRequest<Hits<T>>(
                reader.probeFor(search),
                search,
                search.query(),
                after -> reader.after(after).search(search));
        return subscriber -> queries.subscribe(request, reader.freshness(), subscriber);
    }
}

package dev.millrace.elasticsearch;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.search.SearchStore;

/** Opens the search store at an {@code http} or {@code https} address. */
public final class ElasticsearchBackend extends AbstractBackend<SearchStore> {
    public ElasticsearchBackend() {
        super(SearchStore.class, "http", "https");
    }

    @Override
    public Opener<SearchStore> at(String address) {
        return Elasticsearch.at(address);
    }
}

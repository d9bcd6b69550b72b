package dev.millrace.elasticsearch;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.search.SearchStore;
import java.util.Set;

/** Opens the search store at an {@code http} or {@code https} address. */
public final class ElasticsearchBackend implements Backend<SearchStore> {
    @Override
    public Class<SearchStore> contract() {
        return SearchStore.class;
    }

    @Override
    public Set<String> schemes() {
        return Set.of("http", "https");
    }

    @Override
    public Opener<SearchStore> at(String address) {
        return Elasticsearch.at(address);
    }
}

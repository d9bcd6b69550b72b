package dev.millrace.lucene;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.search.SearchStore;
import java.util.Set;
import org.apache.lucene.store.MMapDirectory;

/** Keeps the search indexes in the data directory, below {@code search}. */
public final class LuceneBackend implements Backend<SearchStore> {
    @Override
    public Class<SearchStore> contract() {
        return SearchStore.class;
    }

    @Override
    public Set<String> schemes() {
        return Set.of(EMBEDDED);
    }

    @Override
    public Opener<SearchStore> at(String address) {
        // Mapped files, unlike channels, are not closed when a thread that reads them is interrupted.
        return deployment -> new LuceneStore(deployment.data().resolve("search"), MMapDirectory::new);
    }
}

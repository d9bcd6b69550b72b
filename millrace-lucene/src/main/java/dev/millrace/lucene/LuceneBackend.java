package dev.millrace.lucene;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.search.SearchStore;
import org.apache.lucene.store.MMapDirectory;

/** Keeps the search indexes in the data directory, below {@code search}. */
public final class LuceneBackend extends AbstractBackend<SearchStore> {
    public LuceneBackend() {
        super(SearchStore.class, EMBEDDED);
    }

    @Override
    public Opener<SearchStore> at(String address) {
        // Mapped files, unlike channels, are not closed when a thread that reads them is interrupted.
        return deployment -> new LuceneStore(deployment.data().resolve("search"), MMapDirectory::new);
    }
}

package dev.millrace.rocksdb;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import java.util.Set;

/** Provides the embedded documents, which lie in {@code documents} below the data directory. */
public final class RocksDocumentsBackend implements Backend<DocumentStore> {
    @Override
    public Class<DocumentStore> contract() {
        return DocumentStore.class;
    }

    @Override
    public Set<String> schemes() {
        return Set.of(EMBEDDED);
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        return deployment -> new RocksDocuments(deployment.data().resolve("documents"), deployment.site());
    }
}

package dev.millrace.rocksdb;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;

/** Provides the embedded documents, which are in {@code documents} below the data directory. */
public final class RocksDocumentsBackend extends AbstractBackend<DocumentStore> {
    public RocksDocumentsBackend() {
        super(DocumentStore.class, EMBEDDED);
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        return deployment -> new RocksDocuments(deployment.data().resolve("documents"), deployment.site());
    }
}

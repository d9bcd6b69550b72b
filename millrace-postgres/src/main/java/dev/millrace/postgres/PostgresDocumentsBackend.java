package dev.millrace.postgres;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;

/** Provides the documents for {@code postgresql://} and {@code postgres://} addresses. */
public final class PostgresDocumentsBackend extends AbstractBackend<DocumentStore> {
    public PostgresDocumentsBackend() {
        super(DocumentStore.class, "postgresql", "postgres");
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        var parsed = new PostgresAddress("documents", address);
        return deployment ->
                SqlDatabase.connect(parsed, deployment).handTo(database -> new PostgresStore(database, deployment));
    }
}

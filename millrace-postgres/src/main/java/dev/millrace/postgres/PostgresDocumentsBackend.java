package dev.millrace.postgres;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Deployment;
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
        return deployment -> open(SqlDatabase.connect(parsed, deployment), deployment);
    }

    static DocumentStore open(SqlDatabase database, Deployment deployment) {
        return database.handTo(same -> new PostgresStore(same, deployment.site()));
    }
}

package dev.millrace.postgres;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import java.util.Set;

/** Provides the documents for {@code postgresql://} and {@code postgres://} addresses. */
public final class PostgresDocumentsBackend implements Backend<DocumentStore> {
    @Override
    public Class<DocumentStore> contract() {
        return DocumentStore.class;
    }

    @Override
    public Set<String> schemes() {
        return PostgresAddress.SCHEMES;
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        var parsed = new PostgresAddress("documents", address);
        return deployment -> open(Database.connect(parsed, deployment), deployment);
    }

    static DocumentStore open(Database database, Deployment deployment) {
        return database.handTo(same -> new PostgresStore(same, deployment.site()));
    }
}

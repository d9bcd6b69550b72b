package dev.millrace.mongodb;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import java.util.Set;

/** Provides the documents for {@code mongodb://} and {@code mongodb+srv://} addresses. The server must be a replica set. */
public final class MongoDocumentsBackend implements Backend<DocumentStore> {
    @Override
    public Class<DocumentStore> contract() {
        return DocumentStore.class;
    }

    @Override
    public Set<String> schemes() {
        return Set.of("mongodb", "mongodb+srv");
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        return deployment -> MongoStore.open(Connection.to(address), deployment);
    }
}

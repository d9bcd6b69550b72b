package dev.millrace.mongodb;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;

/** Provides the documents for {@code mongodb://} and {@code mongodb+srv://} addresses. The server must be a replica set. */
public final class MongoDocumentsBackend extends AbstractBackend<DocumentStore> {
    public MongoDocumentsBackend() {
        super(DocumentStore.class, "mongodb", "mongodb+srv");
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        return deployment -> MongoStore.open(MongoConnection.to(address), deployment);
    }
}

package dev.millrace.mongodb;

import com.mongodb.client.MongoClient;
import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import java.util.Set;

/** The back end for {@code mongodb://} and {@code mongodb+srv://} addresses. The server must be a replica set. */
public final class MongoDocumentsBackend implements Backend<DocumentStore> {
    /**
     * Returns an opener that uses the application's own client, which Millrace never closes. Whatever the client's
     * defaults, Millrace reads from the primary, and reads and writes with majority concern.
     */
    public static Opener<DocumentStore> using(MongoClient client, String database) {
        return deployment -> MongoStore.open(Connection.borrow(client, database), deployment);
    }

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

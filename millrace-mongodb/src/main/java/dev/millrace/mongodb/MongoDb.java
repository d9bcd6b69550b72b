package dev.millrace.mongodb;

import com.mongodb.client.MongoClient;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;

/** Keeps Millrace's data in a MongoDB whose client the application owns. Millrace never closes that client. */
public final class MongoDb {
    private MongoDb() {}

    /**
     * Returns an opener of the documents in a database. Whatever the client's defaults, Millrace reads from the primary,
     * and reads and writes with majority concern.
     */
    public static Opener<DocumentStore> documents(MongoClient client, String database) {
        return deployment -> MongoStore.open(MongoConnection.borrow(client, database), deployment);
    }
}

package dev.millrace.mongodb;

import com.mongodb.client.MongoClient;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;

/** Keeps Millrace's data in a MongoDB whose client the application owns, and follows collections. Millrace never closes that client. */
public final class MongoDb {
    private MongoDb() {}

    /**
     * Returns an opener of the documents in a database. Whatever the client's defaults, Millrace reads from the primary,
     * and reads and writes with majority concern.
     */
    public static Opener<DocumentStore> documents(MongoClient client, String database) {
        return deployment -> MongoStore.open(MongoConnection.borrow(client, database), deployment);
    }

    /**
     * Begins a source in the database of a {@code mongodb://} address.
     *
     * @param name begins the ids of its streams, and is the collection's name unless another is given
     */
    public static MongoSource source(String name, String address) {
        return new MongoSource(name, () -> MongoConnection.to("source " + name, address));
    }

    /** Begins a source in a database of the application's client. */
    public static MongoSource source(String name, MongoClient client, String database) {
        return new MongoSource(name, () -> MongoConnection.borrow("source " + name, client, database));
    }
}

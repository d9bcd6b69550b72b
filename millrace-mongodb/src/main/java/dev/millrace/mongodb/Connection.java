package dev.millrace.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.bson.BsonMaximumSizeExceededException;

/** One database, set up so that every call is durable, sees all acknowledged writes, and ends in bounded time. */
final class Connection implements AutoCloseable {
    private static final long TIMEOUT_MILLIS = 15_000;
    private static final long SELECTION_MILLIS = 5_000;

    private final MongoClient client;
    private final boolean ownsClient;
    private final MongoDatabase database;
    private final String name;
    private volatile boolean closed;

    private Connection(MongoClient client, boolean ownsClient, String database, String name) {
        this.client = client;
        this.ownsClient = ownsClient;
        this.name = name;
        Long ownTimeout = client.getTimeout(TimeUnit.MILLISECONDS);
        this.database = client.getDatabase(database)
                .withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.MAJORITY)
                .withWriteConcern(WriteConcern.MAJORITY.withJournal(true))
                .withTimeout(
                        ownTimeout == null || ownTimeout == 0 ? TIMEOUT_MILLIS : ownTimeout, TimeUnit.MILLISECONDS);
    }

    static Connection borrow(MongoClient client, String database) {
        return new Connection(client, false, database, "the application's MongoDB");
    }

    static Connection to(String address) {
        ConnectionString url = parse(address);
        MongoClient client = MongoClients.create(MongoClientSettings.builder()
                .applicationName("millrace")
                .applyToClusterSettings(
                        cluster -> cluster.serverSelectionTimeout(SELECTION_MILLIS, TimeUnit.MILLISECONDS))
                .applyConnectionString(url)
                .build());
        String database = Objects.requireNonNullElse(url.getDatabase(), "millrace");
        return new Connection(client, true, database, "MongoDB at " + String.join(",", url.getHosts()));
    }

    private static ConnectionString parse(String address) {
        try {
            return new ConnectionString(address);
        } catch (IllegalArgumentException | MongoException mayQuoteThePassword) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "documents: the MongoDB address cannot be used; write mongodb://user:password@host:27017/database,"
                            + " and percent-encode any of : / ? # [ ] @ % in the password");
        }
    }

    MongoDatabase database() {
        return database;
    }

    MongoCollection<BsonDocument> collection(String collection) {
        return database.getCollection(collection, BsonDocument.class);
    }

    ClientSession startSession() {
        return client.startSession();
    }

    /** Uses the driver, and turns its failures into Millrace's. */
    <T> T call(Supplier<T> work) {
        checkOpen();
        try {
            return work.get();
        } catch (MongoException e) {
            checkOpen();
            throw Errors.translate(name, e);
        } catch (BsonMaximumSizeExceededException e) {
            throw Errors.tooLarge();
        } catch (IllegalStateException e) {
            checkOpen();
            throw e;
        }
    }

    void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    private void checkOpen() {
        if (closed) {
            throw new MillraceException(Code.CLOSED, "the document store has been closed");
        }
    }

    @Override
    public void close() {
        closed = true;
        if (ownsClient) {
            client.close();
        }
    }
}

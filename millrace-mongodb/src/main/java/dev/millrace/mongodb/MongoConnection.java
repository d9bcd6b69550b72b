package dev.millrace.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoConfigurationException;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMaximumSizeExceededException;

/** One database, set up so that every call is durable, sees all acknowledged writes, and ends in bounded time. */
final class MongoConnection implements AutoCloseable {
    static final String DOCUMENTS = "documents";

    private static final long TIMEOUT_MILLIS = 15_000;
    private static final long SELECTION_MILLIS = 5_000;
    private static final String DEFAULT_DATABASE = "millrace";

    /** MongoDB's own databases, which have no change streams. An address names one only to say where its user is kept. */
    private static final Set<String> INTERNAL = Set.of("admin", "local", "config", "$external");

    private final MongoClient client;
    private final boolean ownsClient;
    private final MongoDatabase database;
    private final String setting;
    private final String name;
    private volatile boolean closed;

    private MongoConnection(MongoClient client, boolean ownsClient, String database, String setting, String name) {
        this.setting = setting;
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

    static MongoConnection borrow(MongoClient client, String database) {
        return borrow(DOCUMENTS, client, database);
    }

    /** @param setting what messages call the one that asked for it */
    static MongoConnection borrow(String setting, MongoClient client, String database) {
        if (INTERNAL.contains(database)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    setting + ": MongoDB keeps the database " + database + " for itself; name another");
        }
        return new MongoConnection(client, false, database, setting, "the application's MongoDB");
    }

    static MongoConnection to(String address) {
        return to(DOCUMENTS, address);
    }

    static MongoConnection to(String setting, String address) {
        ConnectionString url = parse(setting, address);
        MongoClient client = MongoClients.create(MongoClientSettings.builder()
                .applicationName("millrace")
                .applyToClusterSettings(
                        cluster -> cluster.serverSelectionTimeout(SELECTION_MILLIS, TimeUnit.MILLISECONDS))
                .applyConnectionString(url)
                .build());
        String database = Optional.ofNullable(url.getDatabase())
                .filter(named -> !INTERNAL.contains(named))
                .orElse(DEFAULT_DATABASE);
        return new MongoConnection(client, true, database, setting, "MongoDB at " + String.join(",", url.getHosts()));
    }

    private static ConnectionString parse(String setting, String address) {
        try {
            return new ConnectionString(address);
        } catch (MongoConfigurationException e) {
            throw new MillraceException(
                    Code.UNAVAILABLE,
                    MongoFailures.serviceOf(setting),
                    setting + ": the DNS records of the mongodb+srv address could not be read; check the host's name",
                    null);
        } catch (IllegalArgumentException | MongoException mayQuoteThePassword) {
            String cure = hasFaultyOptions(address)
                    ? "an option after the ? has a value that the driver refuses, or contradicts another or the hosts"
                    : "write mongodb://user:password@host:27017/database, or mongodb+srv:// with one host and no port,"
                            + " and percent-encode any of : / ? # [ ] @ % in the password";
            throw Code.INVALID_CONFIGURATION.failure(setting + ": the MongoDB address cannot be used; " + cure);
        }
    }

    private static boolean hasFaultyOptions(String address) {
        int options = address.indexOf('?');
        if (options < 0 || address.indexOf('@', options) >= 0) {
            return false;
        }
        try {
            return !new ConnectionString(address.substring(0, options))
                    .getHosts()
                    .isEmpty();
        } catch (IllegalArgumentException | MongoException faultyWithoutThem) {
            return false;
        }
    }

    List<String> collectionNames(String regex) {
        return call(() -> database.listCollectionNames()
                .filter(Filters.regex("name", regex))
                .into(new ArrayList<>()));
    }

    MongoCollection<BsonDocument> collection(String collection) {
        return database.getCollection(collection, BsonDocument.class);
    }

    String databaseName() {
        return database.getName();
    }

    /** Returns whether there is an ordinary collection of this name. */
    boolean hasCollection(String collection) {
        return call(() -> database.listCollectionNames()
                        .authorizedCollections(true)
                        .filter(Filters.and(Filters.eq("name", collection), Filters.eq("type", "collection")))
                        .into(new ArrayList<>()))
                .contains(collection);
    }

    /** Returns what the primary says of itself. */
    BsonDocument hello() {
        return call(() -> database.runCommand(new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class));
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
            throw MongoFailures.translate(setting, name, e);
        } catch (BsonMaximumSizeExceededException e) {
            throw MongoFailures.tooLarge();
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
            throw Code.CLOSED.failure("the document store has been closed");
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

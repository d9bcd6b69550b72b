package dev.millrace.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.task.Daemons;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Builds a collection's indexes of times. On a large collection that takes as long as it takes, and a time-out would make
 * the server throw its work away. So a thread of its own waits for it, without one.
 */
final class EntryIndexes {
    static final String EXPIRES_AT = ToBson.OWN + "." + ToBson.EXPIRES_AT;
    static final String WRITTEN_AT = ToBson.OWN + "." + ToBson.WRITTEN_AT;

    /** Enough for indexes that exist, and for a small collection. */
    private static final Duration WAIT = Duration.ofSeconds(3);

    private final MongoConnection connection;
    private final MongoCollection<?> entries;
    private final Signal ended = new Signal();
    private boolean isBuilding;
    private boolean isWanted;
    private @Nullable RuntimeException failure;

    EntryIndexes(MongoConnection connection, MongoCollection<?> entries) {
        this.connection = connection;
        this.entries = entries.withTimeout(0, TimeUnit.MILLISECONDS);
    }

    /** Builds those that are missing, and waits a moment for that. */
    void build() {
        long seen = ended.count();
        start();
        ended.awaitChange(seen, WAIT);
    }

    /** Returns whether they are being built. If that has failed, it begins again and throws the failure. */
    synchronized boolean areBuilding() {
        RuntimeException last = failure;
        if (last != null) {
            start();
            throw last;
        }
        return isBuilding;
    }

    private synchronized void start() {
        failure = null;
        isWanted = true;
        if (!isBuilding) {
            isBuilding = true;
            Daemons.named("indexing " + entries.getNamespace())
                    .newThread(this::run)
                    .start();
        }
    }

    private void run() {
        while (continues()) {
            try {
                create(EXPIRES_AT, new IndexOptions().sparse(true));
                create(WRITTEN_AT, new IndexOptions());
            } catch (RuntimeException e) {
                synchronized (this) {
                    failure = e;
                }
            }
        }
        ended.raise();
    }

    /** They may be wanted again meanwhile, because the collection has been dropped. */
    private synchronized boolean continues() {
        isBuilding = isWanted;
        isWanted = false;
        return isBuilding;
    }

    private void create(String field, IndexOptions options) {
        connection.run(() -> {
            try {
                entries.createIndex(Indexes.ascending(field), options);
            } catch (MongoCommandException e) {
                // An operator's own index of the field, such as a TTL index, serves as well.
                if (!MongoFailures.isIndexedOtherwise(e)) {
                    throw e;
                }
            }
        });
    }
}

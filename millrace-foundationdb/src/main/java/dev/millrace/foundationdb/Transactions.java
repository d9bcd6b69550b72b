package dev.millrace.foundationdb;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.FDBException;
import com.apple.foundationdb.Transaction;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.spi.log.LogFailures;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** Runs FoundationDB's retry loop for a bounded time, and turns its failures into Millrace's. */
final class Transactions {
    private static final long TIMEOUT_MILLIS = 10_000;

    private final Database database;
    private final boolean isOwned;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private boolean isClosed;

    Transactions(Database database, boolean isOwned) {
        this.database = database;
        this.isOwned = isOwned;
    }

    /** Runs and commits work, perhaps several times. */
    <T> T run(Function<Transaction, T> work) {
        lock.readLock().lock();
        try {
            if (isClosed) {
                throw LogFailures.closed();
            }
            return database.run(transaction -> {
                transaction.options().setTimeout(TIMEOUT_MILLIS);
                return work.apply(transaction);
            });
        } catch (CompletionException | FDBException e) {
            throw translate(e);
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Waits for the calls under way. */
    void close() {
        lock.writeLock().lock();
        try {
            isClosed = true;
            if (isOwned) {
                database.close();
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    private static RuntimeException translate(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MillraceException known) {
                return known;
            }
            if (cause instanceof FDBException) {
                return new MillraceException(
                        Code.UNAVAILABLE,
                        Service.LOG,
                        "log: FoundationDB does not answer (" + cause.getMessage()
                                + "); check the cluster with fdbcli's status",
                        cause);
            }
        }
        return failure;
    }
}

package dev.millrace.foundationdb;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.FDB;
import com.apple.foundationdb.FDBException;
import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.spi.log.LogStore;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Provides the log for {@code foundationdb:} followed by the path of a cluster file. */
public final class FoundationDbLogBackend extends AbstractBackend<LogStore> {

    private static final int API_VERSION = 730;

    public FoundationDbLogBackend() {
        super(LogStore.class, "foundationdb");
    }

    @Override
    public Opener<LogStore> at(String address) {
        return deployment -> {
            var transactions = new Transactions(connect(address), true);
            try {
                return FdbLog.open(transactions, deployment);
            } catch (RuntimeException e) {
                transactions.close();
                throw e;
            }
        };
    }

    static Database connect(String address) {
        String clusterFile = address.substring(address.indexOf(':') + 1);
        if (!Files.isRegularFile(Path.of(clusterFile))) {
            throw misconfigured(
                    "there is no cluster file at \"" + clusterFile + "\"; give one as foundationdb:/path/fdb.cluster",
                    null);
        }
        try {
            return client().open(clusterFile);
        } catch (LinkageError e) {
            throw misconfigured(
                    "FoundationDB's client library libfdb_c cannot be loaded; install the foundationdb-clients package, "
                            + "version 7.3, from FoundationDB's releases, or put the library's folder on LD_LIBRARY_PATH",
                    e);
        } catch (FDBException e) {
            throw misconfigured(
                    "FoundationDB's client refused to start (" + e.getMessage() + "); check " + clusterFile
                            + ", and that libfdb_c has version 7.3",
                    e);
        }
    }

    /** A JVM has one client. If the application has set it up, its choices stand. */
    private static synchronized FDB client() {
        if (FDB.isAPIVersionSelected()) {
            return FDB.instance();
        }
        FDB client = FDB.selectAPIVersion(API_VERSION);
        // The hook would stop the network while the application's own hook is still draining appends.
        client.disableShutdownHook();
        return client;
    }

    private static MillraceException misconfigured(String message, @Nullable Throwable cause) {
        return Code.INVALID_CONFIGURATION.failure("log: " + message, cause);
    }
}

package dev.millrace.foundationdb;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.subspace.Subspace;
import dev.millrace.backend.Opener;
import dev.millrace.spi.log.LogStore;

/** Keeps the log in a FoundationDB that the application has opened itself. Millrace never closes that database. */
public final class FoundationDb {
    private FoundationDb() {}

    /** Returns an opener of the log in the top-level directory that has the deployment's name. */
    public static Opener<LogStore> log(Database database) {
        return deployment -> FdbLog.open(new Transactions(database, false), deployment);
    }

    /**
     * Returns an opener of the log in a directory or other subspace, whatever the deployment's name. The log takes the
     * keys there that begin with the tuple {@code ("log")}.
     */
    public static Opener<LogStore> log(Database database, Subspace directory) {
        return deployment -> new FdbLog(new Transactions(database, false), directory);
    }
}

package dev.millrace.rocksdb;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.log.LogStore;
import java.util.Set;

/** Provides the embedded log, which lies in {@code log} below the data directory. */
public final class RocksLogBackend implements Backend<LogStore> {
    @Override
    public Class<LogStore> contract() {
        return LogStore.class;
    }

    @Override
    public Set<String> schemes() {
        return Set.of(EMBEDDED);
    }

    @Override
    public Opener<LogStore> at(String address) {
        return deployment -> RocksLog.open(deployment.data().resolve("log"));
    }
}

package dev.millrace.rocksdb;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.log.LogStore;

/** Provides the embedded log, which is in {@code log} below the data directory. */
public final class RocksLogBackend extends AbstractBackend<LogStore> {
    public RocksLogBackend() {
        super(LogStore.class, EMBEDDED);
    }

    @Override
    public Opener<LogStore> at(String address) {
        return deployment -> RocksLog.open(deployment.data().resolve("log"));
    }
}

package dev.millrace.postgres;

import dev.millrace.backend.AbstractBackend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.log.LogStore;

/** Provides the log for {@code postgresql://} and {@code postgres://} addresses. */
public final class PostgresLogBackend extends AbstractBackend<LogStore> {
    public PostgresLogBackend() {
        super(LogStore.class, "postgresql", "postgres");
    }

    @Override
    public Opener<LogStore> at(String address) {
        var parsed = new PostgresAddress("log", address);
        return deployment -> SqlDatabase.connect(parsed, deployment).handTo(PostgresLog::new);
    }
}

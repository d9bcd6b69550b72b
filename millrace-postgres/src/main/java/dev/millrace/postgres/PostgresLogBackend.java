package dev.millrace.postgres;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.log.LogStore;
import java.util.Set;

/** Provides the log for {@code postgresql://} and {@code postgres://} addresses. */
public final class PostgresLogBackend implements Backend<LogStore> {
    @Override
    public Class<LogStore> contract() {
        return LogStore.class;
    }

    @Override
    public Set<String> schemes() {
        return PostgresAddress.SCHEMES;
    }

    @Override
    public Opener<LogStore> at(String address) {
        var parsed = new PostgresAddress("log", address);
        return deployment -> Database.connect(parsed, deployment).handTo(PostgresLog::new);
    }
}

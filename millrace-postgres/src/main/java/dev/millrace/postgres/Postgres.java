package dev.millrace.postgres;

import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.spi.log.LogStore;
import javax.sql.DataSource;

/** Keeps Millrace's data in a PostgreSQL database whose pool the application owns, and follows tables. Millrace never closes a pool. */
public final class Postgres {
    private Postgres() {}

    /**
     * Returns an opener of the log. Appends commit by themselves, so give a plain pool, not one that hands out the
     * connection of the caller's transaction. Once anything follows the log, one connection stays taken to listen.
     */
    public static Opener<LogStore> log(DataSource pool) {
        return deployment -> SqlDatabase.borrow("log", pool, deployment).handTo(PostgresLog::new);
    }

    /**
     * Returns an opener of the documents. The member that follows the collections' changes keeps one of the pool's
     * connections.
     */
    public static Opener<DocumentStore> documents(DataSource pool) {
        return deployment -> SqlDatabase.borrow("documents", pool, deployment)
                .handTo(database -> new PostgresStore(database, deployment));
    }

    /**
     * Begins a source in the database at a {@code postgresql://} address.
     *
     * @param name begins the ids of its streams, and is the table's name unless another is given
     */
    public static PostgresSource source(String name, String address) {
        return new PostgresSource(name, SourceLogin.of(name, address));
    }

    /**
     * Begins a source in the application's database. It takes the pool's address and login, and makes two connections of its
     * own with them, since no pool hands out one for replication.
     */
    public static PostgresSource source(String name, DataSource pool) {
        return new PostgresSource(name, SourceLogin.of(name, pool));
    }
}

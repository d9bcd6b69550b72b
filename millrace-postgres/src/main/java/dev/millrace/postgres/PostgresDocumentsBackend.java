package dev.millrace.postgres;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import java.util.Set;
import javax.sql.DataSource;

/** The back end for documents at {@code postgresql://} addresses. */
public final class PostgresDocumentsBackend implements Backend<DocumentStore> {
    private static final String SETTING = "documents";

    /**
     * Returns an opener that uses the application's own pool, which Millrace never closes. The member that follows the
     * collections' changes keeps one of its connections.
     */
    public static Opener<DocumentStore> using(DataSource pool) {
        return deployment -> open(Database.borrow(SETTING, pool, deployment), deployment);
    }

    @Override
    public Class<DocumentStore> contract() {
        return DocumentStore.class;
    }

    @Override
    public Set<String> schemes() {
        return PostgresAddress.SCHEMES;
    }

    @Override
    public Opener<DocumentStore> at(String address) {
        var parsed = new PostgresAddress(SETTING, address);
        return deployment -> open(Database.connect(parsed, deployment), deployment);
    }

    private static DocumentStore open(Database database, Deployment deployment) {
        return database.handTo(same -> new PostgresStore(same, deployment.site()));
    }
}

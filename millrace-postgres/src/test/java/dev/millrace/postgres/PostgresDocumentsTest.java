package dev.millrace.postgres;

import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.testkit.contract.CollectionsContract;
import dev.millrace.testkit.contract.DocumentsContract;
import dev.millrace.testkit.contract.SharedDocumentsContract;
import dev.millrace.testsupport.Servers;
import org.junit.jupiter.api.Nested;

class PostgresDocumentsTest {
    private final Opener<DocumentStore> opener = new PostgresDocumentsBackend().at(Servers.POSTGRES.address());

    @Nested
    class Tables extends DocumentsContract {
        @Override
        protected Opener<DocumentStore> opener() {
            return opener;
        }
    }

    @Nested
    class Entries extends CollectionsContract {
        @Override
        protected Opener<DocumentStore> opener() {
            return opener;
        }
    }

    @Nested
    class Shared extends SharedDocumentsContract {
        @Override
        protected Opener<DocumentStore> opener() {
            return opener;
        }
    }
}

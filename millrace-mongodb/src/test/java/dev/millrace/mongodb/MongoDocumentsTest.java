package dev.millrace.mongodb;

import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.testkit.contract.CollectionsContract;
import dev.millrace.testkit.contract.DocumentsContract;
import dev.millrace.testkit.contract.SharedDocumentsContract;
import dev.millrace.testsupport.Servers;
import org.junit.jupiter.api.Nested;

class MongoDocumentsTest {
    private final Opener<DocumentStore> opener = new MongoDocumentsBackend().at(Servers.MONGODB.address());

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

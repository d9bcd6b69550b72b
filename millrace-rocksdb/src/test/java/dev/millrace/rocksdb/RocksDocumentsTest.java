package dev.millrace.rocksdb;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.testkit.contract.CollectionsContract;
import dev.millrace.testkit.contract.DocumentsContract;
import org.junit.jupiter.api.Nested;

class RocksDocumentsTest {
    private final Opener<DocumentStore> opener = new RocksDocumentsBackend().at(Backend.EMBEDDED);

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
}

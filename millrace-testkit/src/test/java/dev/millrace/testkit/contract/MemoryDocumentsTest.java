package dev.millrace.testkit.contract;

import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.testsupport.MemoryDocuments;
import org.junit.jupiter.api.Nested;

class MemoryDocumentsTest {
    private final MemoryDocuments memory = new MemoryDocuments();

    @Nested
    class Tables extends DocumentsContract {
        @Override
        protected Opener<DocumentStore> opener() {
            return deployment -> memory;
        }
    }

    @Nested
    class Entries extends CollectionsContract {
        @Override
        protected Opener<DocumentStore> opener() {
            return deployment -> memory;
        }
    }
}

package dev.millrace.lucene;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testkit.contract.IndexContract;

class LuceneContractTest extends IndexContract {
    @Override
    protected Opener<SearchStore> opener() {
        return new LuceneBackend().at(Backend.EMBEDDED);
    }
}

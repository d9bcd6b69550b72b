package dev.millrace.elasticsearch;

import dev.millrace.backend.Opener;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testkit.contract.IndexContract;
import dev.millrace.testsupport.Servers;

class ElasticsearchContractTest extends IndexContract {
    @Override
    protected Opener<SearchStore> opener() {
        return new ElasticsearchBackend().at(Servers.ELASTICSEARCH.address());
    }
}

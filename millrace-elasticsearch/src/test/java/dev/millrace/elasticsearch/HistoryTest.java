package dev.millrace.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.json.Json;
import dev.millrace.spi.search.SearchIndex;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest extends ServerFixture {
    private static final List<Document> ONE = List.of(present("a", 1, "{}"));

    @Test
    void oneRequestWritesDocumentsAndRecordAndRefreshes() throws IOException {
        try (var proxy = new HttpProxy(servers.address(), null)) {
            store = open(Elasticsearch.at(proxy.url()), deployment);
            SearchIndex index = create("{'refresh_interval':-1}", "{}");
            proxy.requests.clear();

            assertThat(index.writeWithHistory(ONE, null, Json.of(1), true)).isPresent();

            assertThat(proxy.requests).hasSize(1);
            assertThat(keys(index, "")).containsExactly("a");
        }
    }

    @Test
    void aWriteWhoseReplyWasLostStillReturnsItsTag() throws IOException {
        try (var proxy = new HttpProxy(servers.address(), null)) {
            store = open(Elasticsearch.at(proxy.url()), deployment);
            SearchIndex index = create("{}", "{}");
            proxy.behaviour = request -> {
                proxy.behaviour = proxy::pass;
                proxy.pass(request);
                return HttpProxy.reply(504, "timed out");
            };

            String tag = index.writeWithHistory(ONE, null, Json.of(1), false).orElseThrow();

            assertThat(index.history()).contains(new Seen(tag, Json.of(1)));
        }
    }

    @Test
    void anIndexOfFormatOneWithSeveralShardsTakesARecordThatTheAliasHides() {
        SearchIndex index = create("{'number_of_shards':3,'refresh_interval':-1}", "{'dynamic':'strict'}");
        plain("PUT", "/" + alias + "/_mapping", "{'_meta':{'millrace':{'format':1}}}");

        assertThat(store.identities()).containsKey(NAME);
        assertThat(index.canWriteWithHistory(ONE)).isFalse();
        String tag = index.writeWithHistory(ONE, null, Json.of(1), true).orElseThrow();

        assertThat(index.history()).contains(new Seen(tag, Json.of(1)));
        assertThat(plainSearch(alias, "{'match_all':{}}")).containsExactly("a");
    }
}

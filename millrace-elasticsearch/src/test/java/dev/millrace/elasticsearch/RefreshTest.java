package dev.millrace.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.search.SearchIndex;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefreshTest extends ServerFixture {
    @Test
    void oneRequestWritesAndRefreshesAnIndexOfOneShard() throws IOException {
        try (var proxy = new HttpProxy(servers.address(), null)) {
            store = open(Elasticsearch.at(proxy.url()), deployment);
            SearchIndex index = create("{'refresh_interval':-1}", "{}");
            index.write(documents(0, 20));
            proxy.requests.clear();

            index.writeWithHistory(documents(20, 21), null, Json.NULL, true);

            assertThat(proxy.requests).hasSize(1);
            assertThat(index.search("", Query.all()).total()).isEqualTo(21);
        }
    }

    @Test
    void aWriteOfSeveralBulksIsRefreshedAfterTheLast() {
        SearchIndex index = create("{'refresh_interval':-1}", "{}");

        index.writeWithHistory(documents(0, 3_001), null, Json.NULL, true);

        assertThat(index.search("", Query.all()).total()).isEqualTo(3_001);
    }

    @Test
    void theShardsThatAWriteDoesNotReachAreRefreshedToo() {
        SearchIndex index = create("{'refresh_interval':-1,'number_of_shards':3}", "{}");
        index.write(documents(0, 20));

        index.writeWithHistory(documents(20, 21), null, Json.NULL, true);

        assertThat(index.search("", Query.all()).total()).isEqualTo(21);
    }

    private static List<Document> documents(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(key -> present("k" + key, 1, "{}"))
                .toList();
    }
}

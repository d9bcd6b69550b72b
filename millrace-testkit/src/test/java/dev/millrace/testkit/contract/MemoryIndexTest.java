package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.backend.Opener;
import dev.millrace.json.Json;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.MemoryIndex;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MemoryIndexTest extends IndexContract {
    private final MemoryIndex memory = new MemoryIndex();

    @Override
    protected Opener<SearchStore> opener() {
        return any -> memory;
    }

    @Test
    void aWriteIsVisibleOnlyAfterARefresh() {
        SearchIndex index = indexOf();

        index.write(List.of(present("a", 1, "{}")));
        assertThat(found(index, "")).isEmpty();

        index.refresh();
        assertThat(found(index, "")).isEqualTo("a");
    }

    @Test
    void aSnapshotPutsEverythingBackButTheTags() {
        SearchIndex index = indexOf("{}");
        String first = index.writeHistory(null, Json.of(1)).orElseThrow();
        Map<String, String> identities = memory.identities();
        Runnable putBack = memory.snapshot();
        String lost = index.writeWithHistory(List.of(present("b", 1, "{}")), first, Json.of(2), true)
                .orElseThrow();
        memory.drop(NAME);
        memory.create("things.2", definition(SCHEMA));

        putBack.run();

        assertThat(memory.identities()).isEqualTo(identities);
        assertThat(found(index, "")).isEqualTo("a");
        assertThat(index.writeHistory(first, Json.of(2)).orElseThrow()).isNotEqualTo(lost);
    }

    @Test
    void itRejectsWhatItIsToldToAndKeepsAliases() {
        memory.reject(document -> document.key().equals("a"));
        SearchIndex index = indexOf("{}", "{}");
        memory.alias("things", NAME);

        assertThat(found(index, "")).isEqualTo("b");
        assertThat(index.rejections(10)).extracting(SearchIndex.Rejection::key).containsExactly("a");
        assertThat(memory.aliases()).isEqualTo(Map.of("things", NAME));
    }
}

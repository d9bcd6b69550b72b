package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.search.SearchIndex;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link IndexContract} that is about the history record. */
abstract class IndexHistoryContract extends IndexQueryContract {
    private static final Json FIRST = Json.parse("{\"a.b\":[1.10,\"é\\n\"],\"\":null}");
    private static final Json SECOND = Json.of(2);

    @Test
    final void theHistoryRecordChangesOnlyIfItIsAsSeen() {
        SearchIndex index = indexOf("{}");
        assertThat(index.history()).isEmpty();

        String first = index.writeHistory(null, FIRST).orElseThrow();
        assertThat(index.writeHistory(null, SECOND)).isEmpty();
        assertThat(index.history()).contains(new Seen(first, FIRST));

        String second = index.writeHistory(first, FIRST).orElseThrow();
        assertThat(index.writeHistory(first, SECOND)).isEmpty();
        assertThat(index.history()).contains(new Seen(second, FIRST));
    }

    @Test
    final void theHistoryRecordOutlivesOtherWritesAndTheProcessButNotTheIndex() {
        SearchIndex index = indexOf();
        String tag = index.writeHistory(null, FIRST).orElseThrow();
        index.write(List.of(present("a", 1, "{}")));
        store.close();
        store = opener().open(deployment);
        assertThat(indexOf("{}", "{}").history()).contains(new Seen(tag, FIRST));

        store.drop(NAME);
        index = indexOf();
        assertThat(index.writeHistory(tag, SECOND)).isEmpty();
        assertThat(index.history()).isEmpty();
        assertThat(index.writeHistory(null, FIRST).orElseThrow()).isNotEqualTo(tag);
    }

    @Test
    final void oneOfTheRacingWritersOfTheHistoryRecordWins() {
        SearchIndex index = indexOf();
        String seen = index.writeHistory(null, FIRST).orElseThrow();

        List<CompletableFuture<Optional<Seen>>> racers = IntStream.range(0, 8)
                .mapToObj(Json::of)
                .map(value -> CompletableFuture.supplyAsync(
                        () -> index.writeHistory(seen, value).map(tag -> new Seen(tag, value)),
                        work -> new Thread(work).start()))
                .toList();

        assertThat(racers.stream().flatMap(racer -> racer.join().stream()).toList())
                .containsExactly(index.history().orElseThrow());
    }

    @Test
    final void documentsAreWrittenAndRefreshedWhetherOrNotTheHistoryRecordIsAsSeen() {
        SearchIndex index = indexOf();
        assertThat(index.canWriteWithHistory(List.of(present("a", 1, "{}")))).isTrue();

        String first = index.writeWithHistory(List.of(present("a", 1, "{}")), null, FIRST, true)
                .orElseThrow();
        assertThat(found(index, "")).isEqualTo("a");

        assertThat(index.writeWithHistory(List.of(present("b", 1, "{}")), null, SECOND, true))
                .isEmpty();
        assertThat(found(index, "")).isEqualTo("ab");

        index.write(List.of(present("c", 1, "{}")));
        assertThat(index.writeWithHistory(List.of(), null, SECOND, true)).isEmpty();
        assertThat(found(index, "")).isEqualTo("abc");

        List<Document> many = IntStream.range(0, 1_200)
                .mapToObj(key -> present("k" + key, 1, "{}"))
                .toList();
        String second = index.writeWithHistory(many, first, SECOND, true).orElseThrow();
        assertThat(index.search("", Query.all()).total()).isEqualTo(1_203);
        assertThat(index.history()).contains(new Seen(second, SECOND));
    }

    @Test
    final void theHistoryRecordIsNoDocument() {
        SearchIndex index = indexOf();
        List<Document> namesakes = List.of(present("_history", 1, "{}"), present("history", 1, "{}"));

        String tag = index.writeWithHistory(namesakes, null, FIRST, true).orElseThrow();

        assertThat(keys(index, "", Query.where("note IS NULL"))).containsExactly("_history", "history");
        assertThat(copies(index, PartitionSet.ALL)).containsOnlyKeys("_history", "history");
        assertThat(index.rejections(10)).isEmpty();
        assertThat(index.countRejections()).isZero();
        assertThat(index.history()).contains(new Seen(tag, FIRST));
    }
}

package dev.millrace.internal.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import dev.millrace.view.SearchOptions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SearchMemoryTest {
    private static final IndexLayout LAYOUT =
            new IndexLayout(new IndexDefinition(new Schema(List.of(Field.keyword("text"))), SearchOptions.DEFAULT));
    private static final Json DOCUMENT = Json.of(Map.of("text", "x".repeat(100_000)));

    private final ByteBudget budget = new ByteBudget(1 << 20);
    private final ReadScope scope = ReadScope.open(budget, () -> false);

    @AfterEach
    void close() {
        scope.close();
    }

    @Test
    void documentsThatAreFetchedAndFoundNotToMatchCountToo() {
        Query tooLongForTheIndex = Query.where("text LIKE ?", "%" + "y".repeat(200));
        budget.share().take(600_000);

        assertThatThrownBy(() -> search(5, tooLongForTheIndex)).hasFieldOrPropertyWithValue("code", Code.OVERLOADED);
        assertThat(search(2, tooLongForTheIndex).hits()).isEmpty();
        assertThat(scope.memory().used()).isZero();
    }

    @Test
    void aHitCountsOnce() {
        assertThat(search(8, Query.all()).hits()).hasSize(8);
        assertThat(scope.memory().used()).isBetween(800_000L, 810_000L);
    }

    private static Hits<Json> search(int documents, Query query) {
        List<Match> matches = IntStream.range(0, documents)
                .mapToObj(number -> new Match(new SortPosition(List.of("k" + number), 0, "k" + number), DOCUMENT))
                .toList();
        return SearchRunner.run(
                lookup -> new LookupResult(documents, 0, matches, true, Counting.Counted.NONE),
                LAYOUT,
                Search.of("").among(query));
    }
}

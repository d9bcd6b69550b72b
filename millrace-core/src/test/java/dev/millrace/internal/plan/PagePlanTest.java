package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.query.SortOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagePlanTest {
    private final Sample sample = new Sample(Field.number("n"), Field.keyword("short desc"))
            .with("a", "{'n':[1,9]}")
            .with("b", "{'n':5.0,'short desc':'x'}")
            .with("c", "{}")
            .with("d", "{'n':5}");

    @ParameterizedTest
    @CsvSource({
        "n, a b d c",
        "n ASC, a b d c",
        "n nulls first, c a b d",
        "n DESC NULLS LAST, a b d c",
        "'n, __key desc', a d b c",
        "'n desc,\"short desc\" nulls first', c a d b",
        "'__key, n desc', a b c d",
        "n  desc, c a b d",
        "__key desc, d c b a",
        "short desc, b a c d",
        "\"short desc\" DESC, a c d b"
    })
    void anOrderGoesByTheFirstValueThenByKey(String order, String keys) {
        assertThat(sample.keys(Query.all().orderBy(order))).isEqualTo(keys);
    }

    @Test
    void anOrderThatIsNotAListOfFieldsIsRefused() {
        Sample.assertRefused(() -> sample.page(Query.all().orderBy("m desc")), "\"m\"");
        Sample.assertRefused(() -> sample.page(Query.all().orderBy("n, m")), "\"m\"");
        Sample.assertRefused(() -> sample.page(Query.all().orderBy("n,")), "comma");
        Sample.assertRefused(() -> sample.page(Query.all().orderBy("n,".repeat(16) + "n")), "over 16");
    }

    @Test
    void pagesOfAnySizeAddUpToTheWholeAndOnlyTheLastHasNoCursor() {
        Random random = Sample.seeded();
        var many = new Sample(Field.number("n"));
        for (int i = 0; i < 24; i++) {
            many.with(
                    "k" + i,
                    Json.of(Map.of("n", random.ints(random.nextInt(3), 0, 6).toArray())));
        }
        for (String order : List.of("n", "n desc", "__key", "n nulls first, n desc, __key desc")) {
            for (int limit = 1; limit <= 25; limit++) {
                List<Documents<Json>> pages =
                        pages(many, Query.all().orderBy(order).limit(limit));
                assertThat(pages).hasSize((24 + limit - 1) / limit);
                assertThat(pages.stream().flatMap(page -> page.documents().stream()))
                        .containsExactlyElementsOf(
                                many.page(Query.all().orderBy(order)).documents());
            }
        }
    }

    @Test
    void aPageIsCutNearSixteenMebibytes() {
        var large = new Sample();
        Json document = Json.of(Map.of("text", "x".repeat(3 << 20)));
        IntStream.of(7, 3, 5, 1, 8, 2, 6, 4).forEach(i -> large.with("k" + i, document));
        assertThat(pages(large, Query.all()))
                .extracting(page -> page.documents().stream().map(Keyed::key).collect(Collectors.joining()))
                .containsExactly("k1k2k3k4k5k6", "k7k8");
    }

    @Test
    void aCursorThatIsDamagedOrFromAnotherOrderIsRefused() {
        Query query = Query.all().orderBy("n").limit(1);
        String cursor = sample.page(query).cursor();
        assertThat(cursor).matches("[\\w-]+");
        Sample.assertRefused(() -> sample.page(query.orderBy("n desc").cursor(cursor)), "cursor");
        for (int i = 0; i < cursor.length(); i++) {
            String shortened = cursor.substring(0, i);
            String changed = shortened + (cursor.charAt(i) == 'A' ? 'B' : 'A') + cursor.substring(i + 1);
            Sample.assertRefused(() -> sample.page(query.cursor(shortened)), "cursor");
            Sample.assertRefused(() -> sample.page(query.cursor(changed)), "cursor");
        }
        String ofAnotherType = new PageCursor("text", "a")
                .encode(SortOrder.parse(sample.schema(), "n").id());
        Sample.assertRefused(() -> sample.page(query.cursor(ofAnotherType)), "cursor");
    }

    @Test
    void aPlanOfALaterReleaseIsRefused() {
        byte[] plan = QueryPlans.page(sample.schema(), Query.all()).encode();
        plan[0]++;
        assertThatThrownBy(() -> QueryPlans.decode(plan)).hasMessageContaining("upgrade Millrace");
    }

    private static List<Documents<Json>> pages(Sample sample, Query query) {
        return Stream.iterate(
                        sample.page(query),
                        Objects::nonNull,
                        page -> page.cursor() == null ? null : sample.page(query.cursor(page.cursor())))
                .toList();
    }
}

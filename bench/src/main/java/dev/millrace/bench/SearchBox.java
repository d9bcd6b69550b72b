package dev.millrace.bench;

import static java.util.Objects.requireNonNull;

import dev.millrace.Millrace;
import dev.millrace.index.FacetCount;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a search box asks of the embedded index, beside {@link BareSearchBox}. */
final class SearchBox {
    static final int PAGE = 20;

    private static final int WORDS = 20_000;
    private static final int WORDS_A_NAME = 6;
    private static final int TEXTS = 300;
    private static final String CONSONANTS = "bdfgklmnprstvz";
    private static final String VOWELS = "aeiou";

    private static final View<Json> PRODUCTS = View.of("products", Json.class)
            .latest()
            .field(Field.text("name"))
            .field(Field.keyword("brand"))
            .field(Field.keyword("category"))
            .cache(Cache.NONE)
            .searchable();

    /** Something on sale. */
    public record Product(String name, String brand, String category, int cents) {}

    /** What both sides must agree on. */
    record Answer(long total, int hits, Map<String, Long> brands, Map<String, Long> categories) {}

    private interface Searcher {
        Answer search(String text) throws IOException;
    }

    private final List<String> words = vocabulary();

    private SearchBox() {}

    static void run(Run run) throws Exception {
        var box = new SearchBox();
        int documents = run.size(100_000, 1_000_000);
        List<String> texts = IntStream.range(0, TEXTS).mapToObj(box::typed).toList();
        try (Millrace millrace = run.millrace().view(PRODUCTS).start()) {
            Orders.fill(
                    millrace.log(),
                    documents,
                    number -> Append.of("product-" + number, Expected.any(), box.product(number)));
            ViewReader<Json> products = millrace.view(PRODUCTS);
            Run.check(products.after(Run.HEAD).search("").total(), documents, "Millrace's documents");
            Searcher ours = text -> answerOf(products.search(
                    Search.best(text).facet("brand").facet("category").limit(PAGE)));
            try (var bare = new BareSearchBox(run.freshDirectory(), documents, box::product)) {
                for (String text : texts) {
                    Run.check(ours.search(text).equals(bare.search(text)) ? 1 : 0, 1, "equal answers for " + text);
                }
                // Much of a search's code runs once a call, so it takes thousands until that has been compiled.
                for (int rounds = 0; rounds < 8; rounds++) {
                    meanMillis(texts, ours);
                    meanMillis(texts, bare::search);
                }
                run.compare("search-best", "ms", () -> meanMillis(texts, ours), () -> meanMillis(texts, bare::search));
            }
        }
    }

    private static double meanMillis(List<String> texts, Searcher searcher) throws Exception {
        return 1e3
                / texts.size()
                * Run.seconds(() -> {
                    for (String text : texts) {
                        Run.check(Long.signum(searcher.search(text).total()), 1, "hits for " + text);
                    }
                });
    }

    private static Answer answerOf(Hits<Json> hits) {
        Function<String, Map<String, Long>> counts =
                field -> requireNonNull(hits.facets().get(field)).stream()
                        .collect(Collectors.toMap(each -> String.valueOf(each.value()), FacetCount::count));
        return new Answer(hits.total(), hits.hits().size(), counts.apply("brand"), counts.apply("category"));
    }

    /** Returns the start of some product's name: one word, a word and a beginning, or two words of which one has a typo. */
    private String typed(int number) {
        String[] name = product(number).name().split(" ", -1);
        return switch (number % 3) {
            case 0 -> name[0];
            case 1 -> name[0] + " " + name[1].substring(0, 3);
            default -> name[0].substring(0, 4) + "x" + name[0].substring(5) + " " + name[1];
        };
    }

    /** The words follow Zipf's law, so the commonest is in about a third of the names. */
    private Product product(int number) {
        var random = new SplittableRandom(number);
        String name = random.doubles(WORDS_A_NAME)
                .mapToObj(draw -> words.get((int) Math.pow(WORDS, draw) - 1))
                .collect(Collectors.joining(" "));
        return new Product(name, "B" + random.nextInt(200), "C" + random.nextInt(20), random.nextInt(100_000));
    }

    private static List<String> vocabulary() {
        var random = new SplittableRandom(1);
        Supplier<String> syllable = () -> "" + CONSONANTS.charAt(random.nextInt(CONSONANTS.length()))
                + VOWELS.charAt(random.nextInt(VOWELS.length()));
        return Stream.generate(() -> syllable.get() + syllable.get() + syllable.get())
                .distinct()
                .limit(WORDS)
                .toList();
    }
}

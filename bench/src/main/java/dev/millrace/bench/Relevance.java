package dev.millrace.bench;

import dev.millrace.Millrace;
import dev.millrace.index.Hits;
import dev.millrace.index.Language;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Field;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** How well a search ranks the CACM collection's abstracts for its judged questions, beside plain Lucene. */
final class Relevance {
    private static final Path DATA = Path.of("../shared/data/cacm");
    private static final String ROW = "relevance-cacm";
    private static final int HITS = 1_000;

    private static final View<Article> VIEW = View.of("articles", Article.class)
            .latest()
            .field(Field.text("text"))
            .searchable(SearchOptions.DEFAULT.withLanguage(Language.ENGLISH));

    private final List<Article> articles = read("documents.jsonl", Article.class);
    private final List<Question> questions = read("queries.jsonl", Question.class);

    /** An abstract. */
    public record Article(String id, String text) {}

    /** A question, and the abstracts that were judged to answer it. */
    public record Question(String q, Set<String> relevant) {}

    private interface Ranker {
        List<String> rank(String text) throws IOException;
    }

    private Relevance() throws IOException {}

    static void run(Run run) throws Exception {
        if (!Files.isDirectory(DATA)) {
            System.err.println(ROW + " is left out, since " + DATA + " is not there");
            return;
        }
        var relevance = new Relevance();
        double plain = relevance.ofPlainLucene();
        for (String server : List.of("", "ELASTICSEARCH", "OPENSEARCH")) {
            String row = server.isEmpty() ? ROW : ROW + "-" + server.toLowerCase(Locale.ROOT);
            if (run.wants(row)) {
                run.report(new Result(
                        row, "mean average precision", List.of(relevance.ofMillrace(run, server)), List.of(plain)));
            }
        }
    }

    private double ofMillrace(Run run, String server) throws IOException {
        String name = Run.freshName();
        try (Millrace millrace = run.millrace()
                .name(name)
                .search(server.isEmpty() ? "embedded" : Run.server(server))
                .view(VIEW)
                .start()) {
            Orders.fill(
                    millrace.log(),
                    articles.size(),
                    number -> Append.of(articles.get(number).id(), Expected.any(), articles.get(number)));
            ViewReader<Article> reader = millrace.view(VIEW).after(Run.HEAD);
            Run.check(reader.search("").total(), articles.size(), "Millrace's documents");
            return meanAveragePrecision(text -> reader.search(Search.any(text).limit(HITS)).hits().stream()
                    .map(Hits.Hit::key)
                    .toList());
        } finally {
            if (!server.isEmpty()) {
                Searches.deleteIndexes(new Http(Run.server(server)), name);
            }
        }
    }

    private double ofPlainLucene() throws IOException {
        try (Analyzer english = new EnglishAnalyzer();
                var directory = new ByteBuffersDirectory()) {
            // Without merges, a document's number is its place in the list.
            try (var writer =
                    new IndexWriter(directory, new IndexWriterConfig(english).setMergePolicy(NoMergePolicy.INSTANCE))) {
                for (Article article : articles) {
                    writer.addDocument(List.of(new TextField("text", article.text(), Store.NO)));
                }
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                var searcher = new IndexSearcher(reader);
                return meanAveragePrecision(text -> Stream.of(
                                searcher.search(new QueryBuilder(english).createBooleanQuery("text", text), HITS)
                                        .scoreDocs)
                        .map(hit -> articles.get(hit.doc).id())
                        .toList());
            }
        }
    }

    private double meanAveragePrecision(Ranker ranker) throws IOException {
        double sum = 0;
        for (Question question : questions) {
            List<String> ranked = ranker.rank(question.q());
            int found = 0;
            for (int rank = 1; rank <= ranked.size(); rank++) {
                if (question.relevant().contains(ranked.get(rank - 1))) {
                    found++;
                    sum += (double) found / rank / question.relevant().size();
                }
            }
        }
        return sum / questions.size();
    }

    private static <T> List<T> read(String file, Class<T> type) throws IOException {
        return Files.readAllLines(DATA.resolve(file)).stream()
                .map(line -> Json.parse(line).as(type))
                .toList();
    }
}

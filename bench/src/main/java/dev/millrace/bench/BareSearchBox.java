package dev.millrace.bench;

import dev.millrace.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.SortedDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiCollector;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.SimpleCollector;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.TopScoreDocCollector;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;

/**
 * The mode {@code best} for plain words, written on Lucene for one field: the same hits in the same tiers, with the total and two
 * facets counted in the same pass.
 */
final class BareSearchBox implements Closeable {
    private static final String NAME = "name";
    private static final int TYPO_LETTERS = 4;

    private final Directory directory;
    private final DirectoryReader reader;
    private final IndexSearcher searcher;

    BareSearchBox(Path folder, int documents, IntFunction<SearchBox.Product> products) throws IOException {
        directory = new MMapDirectory(folder);
        try (var writer =
                new IndexWriter(directory, new IndexWriterConfig(new WhitespaceAnalyzer()).setRAMBufferSizeMB(256))) {
            for (int number = 0; number < documents; number++) {
                SearchBox.Product product = products.apply(number);
                writer.addDocument(List.of(
                        new TextField(NAME, product.name(), Store.NO),
                        new SortedDocValuesField("brand", new BytesRef(product.brand())),
                        new SortedDocValuesField("category", new BytesRef(product.category())),
                        new StoredField("key", "product-" + number),
                        new StoredField("body", Json.of(product).bytes())));
            }
            writer.forceMerge(1);
        }
        reader = DirectoryReader.open(directory);
        searcher = new IndexSearcher(reader);
    }

    @SuppressWarnings("deprecation") // A manager of collectors would only serve a search on several threads.
    SearchBox.Answer search(String text) throws IOException {
        String[] words = text.split(" ", -1);
        var all = new BooleanQuery.Builder();
        for (int number = 0; number < words.length; number++) {
            all.add(queryOf(new Term(NAME, words[number]), number == words.length - 1), Occur.MUST);
        }
        TopScoreDocCollector best = new TopScoreDocCollectorManager(SearchBox.PAGE, Integer.MAX_VALUE).newCollector();
        var brands = new Facet("brand");
        var categories = new Facet("category");
        searcher.search(all.build(), MultiCollector.wrap(best, brands, categories));
        TopDocs top = best.topDocs();
        StoredFields stored = searcher.storedFields();
        int hits = 0;
        for (ScoreDoc hit : top.scoreDocs) {
            hits += stored.document(hit.doc).getBinaryValue("body") == null ? 0 : 1;
        }
        return new SearchBox.Answer(top.totalHits.value, hits, brands.totals, categories.totals);
    }

    private Query queryOf(Term word, boolean isLast) throws IOException {
        List<Query> ways = new ArrayList<>(List.of(scoring(1, new TermQuery(word))));
        if (isLast) {
            ways.add(scoring(0.75f, new PrefixQuery(word)));
        }
        if (word.text().length() >= TYPO_LETTERS && reader.docFreq(word) == 0) {
            ways.add(scoring(
                    0.625f,
                    new FuzzyQuery(
                            word, 1, 0, FuzzyQuery.defaultMaxExpansions, true, MultiTermQuery.CONSTANT_SCORE_REWRITE)));
        }
        return new BooleanQuery.Builder()
                .add(new DisjunctionMaxQuery(ways, 0), Occur.SHOULD)
                .add(new BoostQuery(new TermQuery(word), 0.001f), Occur.SHOULD)
                .build();
    }

    private static Query scoring(float score, Query query) {
        return new BoostQuery(new ConstantScoreQuery(query), score);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(reader, directory);
    }

    private static final class Facet extends SimpleCollector {
        final Map<String, Long> totals = new HashMap<>();
        private final String field;
        private SortedDocValues values = DocValues.emptySorted();
        private int[] counts = {};

        Facet(String field) {
            this.field = field;
        }

        @Override
        protected void doSetNextReader(LeafReaderContext leaf) throws IOException {
            values = DocValues.getSorted(leaf.reader(), field);
            counts = new int[values.getValueCount()];
        }

        @Override
        public void collect(int document) throws IOException {
            if (values.advanceExact(document)) {
                counts[values.ordValue()]++;
            }
        }

        @Override
        public void finish() throws IOException {
            for (int number = 0; number < counts.length; number++) {
                if (counts[number] > 0) {
                    totals.merge(values.lookupOrd(number).utf8ToString(), (long) counts[number], Long::sum);
                }
            }
        }

        @Override
        public ScoreMode scoreMode() {
            return ScoreMode.COMPLETE_NO_SCORES;
        }
    }
}

package dev.millrace.lucene;

import dev.millrace.spi.query.Condition;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.Counting.TermCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.CollectorManager;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;

/** Counts among the matches of a query. For one thread. */
final class LuceneCounts {
    /** Slots are counted while the hits are found, until their counts are this many. Each further one takes a pass of its own. */
    private static final int COUNTS_AT_ONCE = 100_000;

    private final IndexSearcher searcher;
    private final LuceneQueries queries;
    private final Counting wanted;
    private final List<TermCounter> counters;
    private final List<TermCounter> alongside = new ArrayList<>();

    LuceneCounts(IndexSearcher searcher, LuceneQueries queries, Counting wanted) throws IOException {
        this.searcher = searcher;
        this.queries = queries;
        this.wanted = wanted;
        this.counters = wanted.slots().stream().map(TermCounter::new).toList();
        long size = 0;
        for (TermCounter counter : counters) {
            size += counter.sizeIn(searcher);
            if (size <= COUNTS_AT_ONCE) {
                alongside.add(counter);
            }
        }
    }

    /** Runs a query for a collector, and counts in the same pass. */
    void search(Query query, Collector hits) throws IOException {
        run(
                query,
                MultiCollector.wrap(
                        Stream.concat(Stream.of(hits), alongside.stream()).toList()));
    }

    /** Returns the counts of the query that has been {@linkplain #search run}. */
    Counting.Counted count(Query query) throws IOException {
        var subsets = new ArrayList<Long>();
        for (Counting.Subset subset : wanted.subsets()) {
            subsets.add((long) searcher.count(new BooleanQuery.Builder()
                    .add(query, Occur.FILTER)
                    .add(queries.of(subset.text(), subset.filter()), Occur.FILTER)
                    .build()));
        }
        var slots = new ArrayList<List<TermCount>>();
        for (TermCounter counter : counters) {
            if (!alongside.contains(counter)) {
                run(query, counter);
            }
            slots.add(counter.mostFrequent(wanted.terms()));
        }
        return new Counting.Counted(subsets, slots);
    }

    /** Counts each subset within a filter only up to its first document. */
    Counting.Counted probe(Condition filter) throws IOException {
        var subsets = new ArrayList<Long>();
        for (Counting.Subset subset : wanted.subsets()) {
            Query query = queries.of(subset.text(), new Condition.And(List.of(filter, subset.filter())));
            subsets.add(hasMatch(query) ? 1L : 0L);
        }
        return new Counting.Counted(subsets, List.of());
    }

    private boolean hasMatch(Query query) throws IOException {
        Weight weight = searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
        for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            Scorer scorer = weight.scorer(leaf);
            DocIdSetIterator matches = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
            Bits live = leaf.reader().getLiveDocs();
            while (matches.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                if (live == null || live.get(matches.docID())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The searcher has no executor, so it asks for one collector. */
    private void run(Query query, Collector collector) throws IOException {
        searcher.search(query, new CollectorManager<Collector, Collector>() {
            @Override
            public Collector newCollector() {
                return collector;
            }

            @Override
            public Collector reduce(Collection<Collector> collectors) {
                return collector;
            }
        });
    }
}

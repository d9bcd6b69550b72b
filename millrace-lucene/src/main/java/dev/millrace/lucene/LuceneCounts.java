package dev.millrace.lucene;

import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.Counting.TermCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;

/** Counts among the matches of a query. */
record LuceneCounts(IndexSearcher searcher, Query query) {
    Counting.Counted count(Counting wanted) throws IOException {
        var subsets = new ArrayList<Long>();
        for (Counting.Subset subset : wanted.subsets()) {
            subsets.add((long) searcher.count(new BooleanQuery.Builder()
                    .add(query, Occur.FILTER)
                    .add(LuceneQueries.of(subset.text(), subset.filter()), Occur.FILTER)
                    .build()));
        }
        var slots = new ArrayList<List<TermCount>>();
        for (String slot : wanted.slots()) {
            slots.add(mostFrequent(slot, wanted.terms()));
        }
        return new Counting.Counted(subsets, slots);
    }

    /** Each segment counts by its own numbers of terms. Merging them in order needs no room for all the terms. */
    private List<TermCount> mostFrequent(String slot, int limit) throws IOException {
        Weight matches = searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
        var segments = new PriorityQueue<SegmentTerms>(Comparator.comparing(segment -> segment.term));
        for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            Scorer scorer = matches.scorer(leaf);
            if (scorer != null) {
                new SegmentTerms(leaf, slot, scorer.iterator()).advanceIn(segments);
            }
        }
        var top = new Counting.TopTerms(limit);
        while (!segments.isEmpty()) {
            BytesRef term = BytesRef.deepCopyOf(segments.element().term);
            long count = 0;
            while (!segments.isEmpty() && segments.element().term.equals(term)) {
                SegmentTerms segment = segments.remove();
                count += segment.counts[segment.number];
                segment.advanceIn(segments);
            }
            top.offer(term.utf8ToString(), count);
        }
        return top.list();
    }

    /** Goes through the terms that a segment's matches have, in order. */
    private static final class SegmentTerms {
        private final SortedSetDocValues values;
        private final int[] counts;
        private int number = -1;
        private BytesRef term = new BytesRef();

        SegmentTerms(LeafReaderContext leaf, String slot, DocIdSetIterator matches) throws IOException {
            values = DocValues.getSortedSet(leaf.reader(), slot);
            counts = new int[Math.toIntExact(values.getValueCount())];
            Bits live = leaf.reader().getLiveDocs();
            while (matches.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                if ((live == null || live.get(matches.docID())) && values.advanceExact(matches.docID())) {
                    for (int left = values.docValueCount(); left > 0; left--) {
                        counts[(int) values.nextOrd()]++;
                    }
                }
            }
        }

        /** Joins the queue at its next term, if it has one. */
        void advanceIn(PriorityQueue<SegmentTerms> segments) throws IOException {
            do {
                number++;
            } while (number < counts.length && counts[number] == 0);
            if (number < counts.length) {
                term = values.lookupOrd(number);
                segments.add(this);
            }
        }
    }
}

package dev.millrace.lucene;

import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.Counting.TermCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.SimpleCollector;
import org.apache.lucene.util.BytesRef;

/** Counts the matches of one query by their terms in a slot. Each segment counts by its own numbers of terms. For one thread. */
final class TermCounter extends SimpleCollector {
    private final String slot;
    private final List<SegmentTerms> segments = new ArrayList<>();
    private SortedSetDocValues values = DocValues.emptySortedSet();
    private int[] counts = {};

    TermCounter(String slot) {
        this.slot = slot;
    }

    /** Returns how many counts it will keep. */
    long sizeIn(IndexSearcher searcher) throws IOException {
        long size = 0;
        for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            size += DocValues.getSortedSet(leaf.reader(), slot).getValueCount();
        }
        return size;
    }

    @Override
    public ScoreMode scoreMode() {
        return ScoreMode.COMPLETE_NO_SCORES;
    }

    @Override
    protected void doSetNextReader(LeafReaderContext leaf) throws IOException {
        values = DocValues.getSortedSet(leaf.reader(), slot);
        counts = new int[Math.toIntExact(values.getValueCount())];
        segments.add(new SegmentTerms(values, counts));
    }

    @Override
    public void collect(int document) throws IOException {
        if (values.advanceExact(document)) {
            for (int left = values.docValueCount(); left > 0; left--) {
                counts[(int) values.nextOrd()]++;
            }
        }
    }

    /** Returns the result, and frees the counts. Merging the segments in order needs no room for all the terms. */
    List<TermCount> mostFrequent(int limit) throws IOException {
        var queue = new PriorityQueue<SegmentTerms>((one, other) -> one.term.compareTo(other.term));
        for (SegmentTerms segment : segments) {
            segment.advanceIn(queue);
        }
        segments.clear();
        counts = new int[0];
        var top = new Counting.TopTerms(limit);
        while (!queue.isEmpty()) {
            BytesRef term = BytesRef.deepCopyOf(queue.element().term);
            long count = 0;
            while (!queue.isEmpty() && queue.element().term.equals(term)) {
                SegmentTerms segment = queue.remove();
                count += segment.counts[segment.number];
                segment.advanceIn(queue);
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

        SegmentTerms(SortedSetDocValues values, int[] counts) {
            this.values = values;
            this.counts = counts;
        }

        /** Joins the queue at its next term, if it has one. */
        void advanceIn(PriorityQueue<SegmentTerms> queue) throws IOException {
            do {
                number++;
            } while (number < counts.length && counts[number] == 0);
            if (number < counts.length) {
                term = values.lookupOrd(number);
                queue.add(this);
            }
        }
    }
}

package dev.millrace.lucene;

import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import dev.millrace.spi.search.SearchIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.FieldDoc;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.SortedSetSelector;
import org.apache.lucene.search.SortedSetSortField;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.TopFieldCollector;
import org.apache.lucene.search.TopFieldCollectorManager;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Answers lookups from one commit. */
record LuceneLookup(IndexSearcher searcher) implements Function<IndexLookup, LookupResult> {

    @Override
    public LookupResult apply(IndexLookup lookup) {
        try {
            Query query = LuceneQueries.of(lookup);
            TopDocs top = searcher.search(
                    query, new TopFieldCollectorManager(sort(lookup), lookup.size(), after(lookup), Integer.MAX_VALUE));
            if (lookup.order() != null && !lookup.phrases().isEmpty()) {
                TopFieldCollector.populateScores(top.scoreDocs, searcher, query);
            }
            List<Match> matches = load(top.scoreDocs);
            boolean exhausted = matches.size() == top.scoreDocs.length && matches.size() < lookup.size();
            return new LookupResult(top.totalHits.value, 0, matches, exhausted);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Match> load(ScoreDoc[] hits) throws IOException {
        StoredFields stored = searcher.storedFields();
        var matches = new ArrayList<Match>();
        long bytes = 0;
        for (int i = 0; i < hits.length && bytes < Limits.PAGE_BYTES; i++) {
            SearchIndex.IndexedDocument copy = LuceneFields.copy(stored, hits[i].doc);
            Object first = ((FieldDoc) hits[i]).fields[0];
            var place = new SortPosition(
                    first instanceof BytesRef term ? term.utf8ToString() : null,
                    first instanceof Float score ? score : hits[i].score,
                    copy.key());
            matches.add(new Match(place, copy.body()));
            bytes += copy.body().size();
        }
        return matches;
    }

    private static Sort sort(IndexLookup lookup) {
        var byKey = new SortedSetSortField(IndexLayout.KEY, false);
        SortOrder order = lookup.order();
        if (order == null) {
            return new Sort(SortField.FIELD_SCORE, byKey);
        }
        var byTerm = new SortedSetSortField(
                order.field().name(),
                order.descending(),
                order.descending() ? SortedSetSelector.Type.MAX : SortedSetSelector.Type.MIN);
        byTerm.setMissingValue(SortField.STRING_LAST);
        return new Sort(byTerm, byKey);
    }

    private static @Nullable FieldDoc after(IndexLookup lookup) {
        SortPosition place = lookup.after();
        if (place == null) {
            return null;
        }
        Object term = place.term() == null ? null : new BytesRef(place.term());
        Object first = lookup.order() == null ? (Object) place.score() : term;
        // Lucene breaks a full tie by number, and the highest one leaves out the document at the place itself.
        return new FieldDoc(Integer.MAX_VALUE, Float.NaN, new Object[] {first, new BytesRef(place.key())});
    }
}

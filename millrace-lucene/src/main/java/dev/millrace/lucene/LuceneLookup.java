package dev.millrace.lucene;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.spi.query.SortKey;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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

/** Answers one search's lookups from one commit. For one thread. */
record LuceneLookup(IndexSearcher searcher, LuceneQueries queries) implements Function<IndexLookup, LookupResult> {
    LuceneLookup(IndexSearcher searcher) {
        this(searcher, new LuceneQueries(searcher));
    }

    @Override
    public LookupResult apply(IndexLookup lookup) {
        try {
            var counts = new LuceneCounts(searcher, queries, lookup.counting());
            if (lookup.counting().isProbe()) {
                return new LookupResult(0, 0, List.of(), false, counts.probe(lookup.filter()));
            }
            Query query = queries.of(lookup.text(), lookup.filter());
            TopFieldCollector best = new TopFieldCollectorManager(
                            sort(lookup), lookup.size(), after(lookup), Integer.MAX_VALUE, false)
                    .newCollector();
            counts.search(query, best);
            TopDocs top = best.topDocs();
            if (lookup.order() != null && lookup.hasWords()) {
                TopFieldCollector.populateScores(top.scoreDocs, searcher, query);
            }
            List<Match> matches = load(top.scoreDocs, lookup.withDocuments());
            boolean exhausted = matches.size() == top.scoreDocs.length && matches.size() < lookup.size();
            return new LookupResult(top.totalHits.value, 0, matches, exhausted, counts.count(query));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Match> load(ScoreDoc[] hits, boolean withDocuments) throws IOException {
        StoredFields stored = searcher.storedFields();
        var matches = new ArrayList<Match>();
        long bytes = 0;
        for (int i = 0; i < hits.length && bytes < Limits.PAGE_BYTES; i++) {
            Json body = withDocuments ? LuceneFields.copy(stored, hits[i].doc).body() : Json.NULL;
            Object[] sorted = ((FieldDoc) hits[i]).fields;
            String key = ((BytesRef) sorted[sorted.length - 1]).utf8ToString();
            var place = sorted[0] instanceof Float score
                    ? new SortPosition(List.of(), score, key)
                    : new SortPosition(terms(sorted), hits[i].score, key);
            matches.add(new Match(place, body));
            bytes += body.size();
        }
        return matches;
    }

    /** Reads what a hit was sorted by, without the key that comes last. */
    private static List<@Nullable String> terms(Object[] sorted) {
        return Arrays.stream(sorted, 0, sorted.length - 1)
                .<@Nullable String>map(value -> value instanceof BytesRef term ? term.utf8ToString() : null)
                .toList();
    }

    private static Sort sort(IndexLookup lookup) {
        var byKey = new SortedSetSortField(IndexLayout.KEY, false);
        SortOrder order = lookup.order();
        if (order == null) {
            return new Sort(SortField.FIELD_SCORE, byKey);
        }
        return new Sort(Stream.concat(order.keys().stream().map(LuceneLookup::sortField), Stream.of(byKey))
                .toArray(SortField[]::new));
    }

    private static SortField sortField(SortKey key) {
        var byTerm = new SortedSetSortField(
                key.field().name(),
                key.descending(),
                key.descending() ? SortedSetSelector.Type.MAX : SortedSetSelector.Type.MIN);
        // A descending order reverses the place of missing values too.
        byTerm.setMissingValue(key.nullsFirst() == key.descending() ? SortField.STRING_LAST : SortField.STRING_FIRST);
        return byTerm;
    }

    private static @Nullable FieldDoc after(IndexLookup lookup) {
        SortPosition place = lookup.after();
        if (place == null) {
            return null;
        }
        var sorted = new ArrayList<@Nullable Object>();
        if (lookup.order() == null) {
            sorted.add(place.score());
        }
        place.terms().forEach(term -> sorted.add(term == null ? null : new BytesRef(term)));
        sorted.add(new BytesRef(place.key()));
        // Lucene breaks a full tie by number, and the highest one leaves out the document at the place itself.
        return new FieldDoc(Integer.MAX_VALUE, Float.NaN, sorted.toArray());
    }
}

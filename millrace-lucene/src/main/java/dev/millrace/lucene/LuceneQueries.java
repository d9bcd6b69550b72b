package dev.millrace.lucene;

import dev.millrace.spi.query.Condition;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.Phrase;
import java.util.List;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermRangeQuery;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.util.BytesRef;

/** Translates a lookup into a Lucene query. */
final class LuceneQueries {
    private LuceneQueries() {}

    static Query of(IndexLookup lookup) {
        var all = new BooleanQuery.Builder()
                .add(of(lookup.filter()), Occur.FILTER)
                .add(new TermQuery(LuceneFields.TOMBSTONE), Occur.MUST_NOT);
        for (Phrase phrase : lookup.phrases()) {
            var anySlot = new BooleanQuery.Builder();
            String[] words = phrase.words().toArray(String[]::new);
            phrase.slots().forEach(slot -> anySlot.add(new PhraseQuery(slot, words), Occur.SHOULD));
            all.add(anySlot.build(), Occur.MUST);
        }
        return all.build();
    }

    private static Query of(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().isEmpty() ? new MatchAllDocsQuery() : join(and.parts(), Occur.FILTER);
        }
        if (condition instanceof Condition.Or or) {
            return join(or.parts(), Occur.SHOULD);
        }
        if (condition instanceof Condition.Not not) {
            return new BooleanQuery.Builder()
                    .add(new MatchAllDocsQuery(), Occur.FILTER)
                    .add(of(not.part()), Occur.MUST_NOT)
                    .build();
        }
        if (condition instanceof Condition.Exists exists) {
            return new FieldExistsQuery(exists.field().name());
        }
        if (condition instanceof Condition.In in) {
            return new TermInSetQuery(
                    in.field().name(),
                    in.values().stream()
                            .map(term -> new BytesRef((String) term))
                            .toList());
        }
        if (condition instanceof Condition.Like like) {
            return new WildcardQuery(new Term(like.field().name(), IndexLookup.wildcard(like)));
        }
        var between = (Condition.Between) condition;
        Condition.Bound lower = between.lower();
        Condition.Bound upper = between.upper();
        return TermRangeQuery.newStringRange(
                between.field().name(),
                lower == null ? null : (String) lower.value(),
                upper == null ? null : (String) upper.value(),
                lower == null || lower.inclusive(),
                upper == null || upper.inclusive());
    }

    private static Query join(List<Condition> parts, Occur occur) {
        var joined = new BooleanQuery.Builder();
        parts.forEach(part -> joined.add(of(part), occur));
        return joined.build();
    }
}

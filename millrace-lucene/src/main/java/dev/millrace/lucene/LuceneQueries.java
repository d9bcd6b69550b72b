package dev.millrace.lucene;

import dev.millrace.spi.query.Condition;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.TextQuery;
import java.util.List;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermRangeQuery;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.util.BytesRef;

/** Translates a lookup into a Lucene query. */
final class LuceneQueries {
    private LuceneQueries() {}

    static Query of(TextQuery text, Condition filter) {
        var all = new BooleanQuery.Builder()
                .add(of(filter), Occur.FILTER)
                .add(new TermQuery(LuceneFields.TOMBSTONE), Occur.MUST_NOT);
        return (text.isEverything() ? all : all.add(of(text), Occur.MUST)).build();
    }

    private static Query of(TextQuery text) {
        if (text instanceof TextQuery.Leaf leaf) {
            return words(leaf);
        }
        if (text instanceof TextQuery.Weighted weighted) {
            return new BoostQuery(of(weighted.part()), weighted.weight());
        }
        if (text instanceof TextQuery.Fixed fixed) {
            return new BoostQuery(new ConstantScoreQuery(of(fixed.part())), fixed.score());
        }
        if (text.isEverything()) {
            return new MatchAllDocsQuery();
        }
        List<Query> parts = ((TextQuery.Compound) text)
                .parts().stream().map(LuceneQueries::of).toList();
        if (text instanceof TextQuery.Best) {
            return new DisjunctionMaxQuery(parts, 0);
        }
        var joined = new BooleanQuery.Builder();
        parts.forEach(part -> joined.add(part, text instanceof TextQuery.All ? Occur.MUST : Occur.SHOULD));
        return joined.build();
    }

    private static Query words(TextQuery.Leaf leaf) {
        if (leaf instanceof TextQuery.Phrase phrase) {
            return new PhraseQuery(leaf.slot(), phrase.words().toArray(String[]::new));
        }
        if (leaf instanceof TextQuery.OneOf oneOf) {
            return new TermInSetQuery(
                    leaf.slot(), oneOf.words().stream().map(BytesRef::new).toList());
        }
        if (leaf instanceof TextQuery.Prefix prefix) {
            return new PrefixQuery(new Term(leaf.slot(), prefix.start()));
        }
        var near = (TextQuery.Near) leaf;
        // The usual rewrite keeps only the nearest fifty words.
        return new FuzzyQuery(
                new Term(leaf.slot(), near.word()),
                near.edits(),
                near.fixed(),
                FuzzyQuery.defaultMaxExpansions,
                true,
                MultiTermQuery.CONSTANT_SCORE_REWRITE);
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

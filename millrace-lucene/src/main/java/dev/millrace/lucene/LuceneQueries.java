package dev.millrace.lucene;

import dev.millrace.spi.query.Condition;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.TextQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermRangeQuery;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.util.BytesRef;

/** Translates one search's lookups into Lucene queries, without the words that the index lacks. For one thread. */
final class LuceneQueries {
    static final Query NONE = new MatchNoDocsQuery();

    private final LuceneTerms terms;
    private final Map<TextQuery.Leaf, Query> leaves = new HashMap<>();

    LuceneQueries(IndexSearcher searcher) {
        this.terms = new LuceneTerms(searcher);
    }

    Query of(TextQuery text, Condition filter) throws IOException {
        Query words = of(text);
        if (words.equals(NONE)) {
            return NONE;
        }
        var all = new BooleanQuery.Builder().add(of(filter), Occur.FILTER);
        if (terms.has(LuceneFields.TOMBSTONE)) {
            all.add(terms.queryOf(LuceneFields.TOMBSTONE), Occur.MUST_NOT);
        }
        return (text.isEverything() ? all : all.add(words, Occur.MUST)).build();
    }

    private Query of(TextQuery text) throws IOException {
        if (text instanceof TextQuery.Leaf leaf) {
            Query query = leaves.get(leaf);
            if (query == null) {
                query = words(leaf);
                leaves.put(leaf, query);
            }
            return query;
        }
        if (text instanceof TextQuery.Weighted weighted) {
            Query part = of(weighted.part());
            return part.equals(NONE) ? NONE : new BoostQuery(part, weighted.weight());
        }
        if (text instanceof TextQuery.Fixed fixed) {
            Query part = of(fixed.part());
            Query constant = part instanceof ConstantScoreQuery ? part : new ConstantScoreQuery(part);
            return part.equals(NONE) ? NONE : new BoostQuery(constant, fixed.score());
        }
        return text.isEverything() ? new MatchAllDocsQuery() : compound((TextQuery.Compound) text);
    }

    private Query compound(TextQuery.Compound text) throws IOException {
        List<Query> parts = new ArrayList<>();
        for (TextQuery part : text.parts()) {
            Query query = of(part);
            if (!query.equals(NONE)) {
                parts.add(query);
            } else if (text instanceof TextQuery.All) {
                return NONE;
            }
        }
        if (text instanceof TextQuery.Best) {
            parts = withoutOutscored(parts);
        }
        if (parts.size() < 2) {
            return parts.isEmpty() ? NONE : parts.get(0);
        }
        if (text instanceof TextQuery.Best) {
            return new DisjunctionMaxQuery(parts, 0);
        }
        // Parts that differ only in their scores all match or none does, and Lucene walks a conjunction faster.
        boolean needsAll = text instanceof TextQuery.All
                || parts.stream().map(LuceneQueries::unscored).distinct().count() == 1;
        var joined = new BooleanQuery.Builder();
        parts.forEach(part -> joined.add(part, needsAll ? Occur.MUST : Occur.SHOULD));
        return joined.build();
    }

    private static Query unscored(Query query) {
        if (query instanceof BoostQuery boosted) {
            return unscored(boosted.getQuery());
        }
        return query instanceof ConstantScoreQuery constant ? unscored(constant.getQuery()) : query;
    }

    /** A word and its beginning often come to one term, and then only the higher of their fixed scores can count. */
    private static List<Query> withoutOutscored(List<Query> ways) {
        Map<Query, Float> fixed = new LinkedHashMap<>();
        List<Query> kept = new ArrayList<>();
        for (Query way : ways) {
            if (way instanceof BoostQuery boosted && boosted.getQuery() instanceof ConstantScoreQuery constant) {
                fixed.merge(constant, boosted.getBoost(), Math::max);
            } else {
                kept.add(way);
            }
        }
        fixed.forEach((constant, score) -> kept.add(new BoostQuery(constant, score)));
        return kept;
    }

    private Query words(TextQuery.Leaf leaf) throws IOException {
        String slot = leaf.slot();
        if (leaf instanceof TextQuery.Phrase phrase) {
            for (String word : phrase.words()) {
                if (!terms.has(new Term(slot, word))) {
                    return NONE;
                }
            }
            return phrase.length() == 1
                    ? terms.queryOf(new Term(slot, phrase.words().get(0)))
                    : new PhraseQuery(slot, phrase.words().toArray(String[]::new));
        }
        if (leaf instanceof TextQuery.OneOf oneOf) {
            var found = new HashSet<BytesRef>();
            for (String word : oneOf.words()) {
                if (terms.has(new Term(slot, word))) {
                    found.add(new BytesRef(word));
                }
            }
            return anyOf(slot, found);
        }
        if (leaf instanceof TextQuery.Prefix prefix) {
            Set<BytesRef> some = terms.someWithPrefix(slot, prefix.start());
            return some.size() < 2 ? anyOf(slot, some) : new PrefixQuery(new Term(slot, prefix.start()));
        }
        return anyOf(slot, terms.near((TextQuery.Near) leaf));
    }

    private Query anyOf(String slot, Set<BytesRef> words) throws IOException {
        return switch (words.size()) {
            case 0 -> NONE;
            case 1 ->
                new ConstantScoreQuery(
                        terms.queryOf(new Term(slot, words.iterator().next())));
            default -> new TermInSetQuery(slot, words);
        };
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

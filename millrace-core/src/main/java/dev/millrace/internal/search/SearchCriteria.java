package dev.millrace.internal.search;

import dev.millrace.json.Json;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.TextMatcher;
import dev.millrace.spi.search.TextQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a document must meet to be a hit, split into what the index decides and what is checked on the document. */
final class SearchCriteria {
    /** The most tests of words in one lookup. An index takes 1,024 clauses, and the filter has its share. */
    static final int CLAUSES = 500;

    private static final int PHRASE_WORDS = 50;
    private static final int LOOSE_WORDS = 50_000;
    private static final int LOOSE_SLOTS = 200;

    private final IndexLayout layout;
    private final Pushdown pushdown;
    private final Predicate<QueryRow> condition;
    private final TextMatcher matcher = new TextMatcher();
    private final TextQuery words;
    private final TextQuery sent;
    private final boolean indexDecidesWords;

    /** @param needsAll whether every part must match, or any will do */
    SearchCriteria(IndexLayout layout, List<TextQuery> parts, boolean needsAll, Condition where) {
        this.layout = layout;
        pushdown = Pushdown.of(where, layout);
        condition = Conditions.matcher(layout.schema(), where);
        var taken = new ArrayList<TextQuery>();
        var left = new ArrayList<TextQuery>();
        long clauses = 0;
        for (TextQuery part : parts) {
            clauses += part.leaves().count();
            (clauses <= CLAUSES && part.leaves().allMatch(leaf -> leaf.length() <= PHRASE_WORDS) ? taken : left)
                    .add(part);
        }
        List<TextQuery.Leaf> rest = left.stream().flatMap(TextQuery::leaves).toList();
        if (needsAll || parts.isEmpty()) {
            words = new TextQuery.All(parts);
            left.stream()
                    .limit(1)
                    .forEach(part -> taken.add(loosely(part.leaves().toList())));
            sent = new TextQuery.All(taken);
            indexDecidesWords = left.isEmpty();
        } else {
            words = new TextQuery.Any(parts);
            if (!left.isEmpty()) {
                taken.add(loosely(rest));
            }
            sent = new TextQuery.Any(taken);
            indexDecidesWords =
                    left.isEmpty() || (canLoosen(rest) && rest.stream().allMatch(leaf -> leaf.length() == 1));
        }
    }

    /** Returns all the words that are sought. */
    TextQuery words() {
        return words;
    }

    boolean hasWords() {
        return !words.isEverything();
    }

    /** Returns the words that the index is to seek. */
    TextQuery text() {
        return sent;
    }

    /** Returns the filter that the index is to apply. */
    Condition filter() {
        return pushdown.may();
    }

    /** Returns whether each of the index's matches is a hit. */
    boolean areCertain() {
        return uncertain().isEmpty();
    }

    /** Returns a filter for those of the index's matches that may not be hits, unless all are. */
    Optional<Condition> uncertain() {
        if (!indexDecidesWords) {
            return Optional.of(Condition.ALWAYS);
        }
        return pushdown.isExact() ? Optional.empty() : Optional.of(new Condition.Not(pushdown.must()));
    }

    /** Returns whether one of the index's matches is a hit. */
    boolean areMetBy(Match match) {
        Json document = match.document();
        return condition.test(QueryRow.of(layout.schema(), match.place().key(), document))
                && (indexDecidesWords || matcher.matches(words, layout.entry(document)));
    }

    /** Returns a small query that matches wherever one of many tests does, and adds nothing to the score. */
    private static TextQuery loosely(List<TextQuery.Leaf> leaves) {
        if (!canLoosen(leaves)) {
            return new TextQuery.Fixed(TextQuery.everything(), 0);
        }
        var firstWords = new TreeMap<String, List<String>>();
        for (TextQuery.Leaf leaf : leaves) {
            firstWords
                    .computeIfAbsent(leaf.slot(), any -> new ArrayList<>())
                    .add(((TextQuery.Phrase) leaf).words().get(0));
        }
        List<TextQuery.OneOf> slots = firstWords.entrySet().stream()
                .map(slot -> new TextQuery.OneOf(slot.getKey(), slot.getValue()))
                .toList();
        return new TextQuery.Fixed(TextQuery.any(slots), 0);
    }

    private static boolean canLoosen(List<TextQuery.Leaf> leaves) {
        return leaves.size() <= LOOSE_WORDS
                && leaves.stream().allMatch(TextQuery.Phrase.class::isInstance)
                && leaves.stream().map(TextQuery.Leaf::slot).distinct().count() <= LOOSE_SLOTS;
    }
}

package dev.millrace.internal.search;

import dev.millrace.json.Json;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a document must meet to be a hit, split into what the index decides and what is checked on the document. */
final class SearchCriteria {
    /** The limit on phrases times their slots. Further phrases are checked on the documents that the index returns. */
    private static final int CLAUSES = 200;

    private static final int PHRASE_WORDS = 50;

    private final IndexLayout layout;
    private final Pushdown pushdown;
    private final Predicate<QueryRow> condition;
    private final List<Phrase> sentToIndex = new ArrayList<>();
    private final List<Phrase> checkedLater = new ArrayList<>();

    SearchCriteria(IndexLayout layout, String text, Condition where) {
        this.layout = layout;
        SearchText typed = SearchText.parse(text, layout);
        var all = new Condition.And(
                Stream.concat(Stream.of(where), typed.values().stream()).toList());
        pushdown = Pushdown.of(all, layout);
        condition = Conditions.matcher(layout.schema(), all);
        int clauses = 0;
        for (Phrase phrase : typed.phrases()) {
            if (clauses >= CLAUSES) {
                checkedLater.add(phrase);
            } else if (phrase.words().size() <= PHRASE_WORDS) {
                sentToIndex.add(phrase);
            } else {
                List<String> start = phrase.words().subList(0, PHRASE_WORDS);
                sentToIndex.add(new Phrase(start, phrase.slots(), String.join(" ", start)));
                checkedLater.add(phrase);
            }
            clauses += phrase.slots().size();
        }
    }

    /** Returns the phrases that the index is to seek. */
    List<Phrase> phrases() {
        return sentToIndex;
    }

    /** Returns the filter that the index is to apply. */
    Condition filter() {
        return pushdown.may();
    }

    /** Returns a filter for those of the index's matches that may not be hits, unless all are. */
    Optional<Condition> uncertain() {
        if (!checkedLater.isEmpty()) {
            return Optional.of(Condition.ALWAYS);
        }
        return pushdown.isExact() ? Optional.empty() : Optional.of(new Condition.Not(pushdown.must()));
    }

    /** Returns whether one of the index's matches is a hit. */
    boolean areMetBy(Match match) {
        Json document = match.document();
        if (!condition.test(QueryRow.of(layout.schema(), match.place().key(), document))) {
            return false;
        }
        return checkedLater.isEmpty() || layout.entry(document).holdsAll(checkedLater);
    }
}

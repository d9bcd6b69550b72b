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

/** What a document must meet to be a hit, divided between the index and a look at the document itself. */
final class SearchCriteria {
    /** Of phrases times their slots. The phrases past this are sought in the documents that have the first ones. */
    private static final int CLAUSES = 200;

    private static final int PHRASE_WORDS = 50;

    private final IndexLayout layout;
    private final Pushdown sieve;
    private final Predicate<QueryRow> condition;
    private final List<Phrase> asked = new ArrayList<>();
    private final List<Phrase> unasked = new ArrayList<>();

    SearchCriteria(IndexLayout layout, String text, Condition where) {
        this.layout = layout;
        SearchText typed = SearchText.parse(text, layout);
        var all = new Condition.And(
                Stream.concat(Stream.of(where), typed.values().stream()).toList());
        sieve = Pushdown.of(all, layout);
        condition = Conditions.matcher(layout.schema(), all);
        int clauses = 0;
        for (Phrase phrase : typed.phrases()) {
            if (clauses >= CLAUSES) {
                unasked.add(phrase);
            } else if (phrase.words().size() <= PHRASE_WORDS) {
                asked.add(phrase);
            } else {
                List<String> start = phrase.words().subList(0, PHRASE_WORDS);
                asked.add(new Phrase(start, phrase.slots(), String.join(" ", start)));
                unasked.add(phrase);
            }
            clauses += phrase.slots().size();
        }
    }

    /** Returns the phrases that the index is to seek. */
    List<Phrase> phrases() {
        return asked;
    }

    /** Returns the filter that the index is to apply. */
    Condition filter() {
        return sieve.may();
    }

    /** Returns a filter for those of the index's matches that may not be hits, unless all are. */
    Optional<Condition> doubt() {
        if (!unasked.isEmpty()) {
            return Optional.of(Condition.ALWAYS);
        }
        return sieve.isExact() ? Optional.empty() : Optional.of(new Condition.Not(sieve.must()));
    }

    /** Returns whether one of the index's matches is a hit. */
    boolean areMetBy(Match match) {
        Json document = match.document();
        if (!condition.test(QueryRow.of(layout.schema(), match.place().key(), document))) {
            return false;
        }
        return unasked.isEmpty() || layout.entry(document).holdsAll(unasked);
    }
}

package dev.millrace.lucene;

import dev.millrace.spi.search.TextQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;
import org.apache.lucene.util.automaton.CompiledAutomaton;

/**
 * Looks up one search's words in one commit, each once. Most of the forms that a search tries are in no document, and Lucene would
 * look for each of them again in every segment, for every lookup. For one thread.
 */
final class LuceneTerms {
    private final IndexSearcher searcher;
    private final List<LeafReaderContext> segments;
    private final Map<String, List<TermsEnum>> dictionaries = new HashMap<>();
    private final Map<Term, Query> queries = new HashMap<>();
    private final Map<TextQuery.Near, CompiledAutomaton> automata = new HashMap<>();

    LuceneTerms(IndexSearcher searcher) {
        this.searcher = searcher;
        this.segments = searcher.getIndexReader().leaves();
    }

    /** Returns the query for a term, or {@link LuceneQueries#NONE} if no segment has it. */
    Query queryOf(Term term) throws IOException {
        Query query = queries.get(term);
        if (query == null) {
            var states = new TermStates(searcher.getTopReaderContext());
            List<TermsEnum> dictionary = dictionaryOf(term.field());
            for (int segment = 0; segment < dictionary.size(); segment++) {
                TermsEnum terms = dictionary.get(segment);
                if (terms.seekExact(term.bytes())) {
                    states.register(terms.termState(), segment, terms.docFreq(), terms.totalTermFreq());
                }
            }
            query = states.docFreq() == 0 ? LuceneQueries.NONE : new TermQuery(term, states);
            queries.put(term, query);
        }
        return query;
    }

    boolean has(Term term) throws IOException {
        return !queryOf(term).equals(LuceneQueries.NONE);
    }

    /** Returns all of a slot's words that begin so if there is at most one, and otherwise two of them. */
    Set<BytesRef> someWithPrefix(String slot, String start) throws IOException {
        var prefix = new BytesRef(start);
        var found = new HashSet<BytesRef>();
        for (TermsEnum terms : dictionaryOf(slot)) {
            BytesRef term = terms.seekCeil(prefix) == TermsEnum.SeekStatus.END ? null : terms.term();
            for (; term != null && StringHelper.startsWith(term, prefix); term = terms.next()) {
                found.add(BytesRef.deepCopyOf(term));
                if (found.size() == 2) {
                    return found;
                }
            }
        }
        return found;
    }

    /** Returns every word that is near one. (A fuzzy query would build its automata again for each segment.) */
    Set<BytesRef> near(TextQuery.Near near) throws IOException {
        var found = new HashSet<BytesRef>();
        String fixed = near.word().substring(0, near.word().offsetByCodePoints(0, near.fixed()));
        if (!someWithPrefix(near.slot(), fixed).isEmpty()) {
            CompiledAutomaton automaton = automata.computeIfAbsent(
                    new TextQuery.Near("", near.word(), near.edits(), near.fixed()),
                    inAnySlot -> FuzzyQuery.getFuzzyAutomaton(near.word(), near.edits(), near.fixed(), true));
            for (LeafReaderContext segment : segments) {
                Terms all = segment.reader().terms(near.slot());
                TermsEnum terms = all == null ? TermsEnum.EMPTY : automaton.getTermsEnum(all);
                for (BytesRef term = terms.next(); term != null; term = terms.next()) {
                    found.add(BytesRef.deepCopyOf(term));
                }
            }
        }
        return found;
    }

    private List<TermsEnum> dictionaryOf(String slot) throws IOException {
        List<TermsEnum> dictionary = dictionaries.get(slot);
        if (dictionary == null) {
            dictionary = new ArrayList<>();
            for (LeafReaderContext segment : segments) {
                dictionary.add(Terms.getTerms(segment.reader(), slot).iterator());
            }
            dictionaries.put(slot, dictionary);
        }
        return dictionary;
    }
}

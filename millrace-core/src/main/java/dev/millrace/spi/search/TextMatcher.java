package dev.millrace.spi.search;

import dev.millrace.internal.concurrent.ReadScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.lucene.util.automaton.CharacterRunAutomaton;
import org.apache.lucene.util.automaton.LevenshteinAutomata;

/** Decides on documents what an index decides on its words. For one thread. */
public final class TextMatcher {
    private static final int WORDS_A_STEP = 16;

    private final ReadScope scope = ReadScope.current();
    private final Map<TextQuery.Near, CharacterRunAutomaton> automata = new HashMap<>();

    public boolean matches(TextQuery query, IndexEntry entry) {
        return score(query, entry).isPresent();
    }

    /** Returns nothing unless the entry matches. Without an index there is no BM25, so each test of words counts as 1. */
    public OptionalDouble score(TextQuery query, IndexEntry entry) {
        var slots = new HashMap<String, List<String>>();
        entry.words().forEach((slot, words) -> slots.put(slot, List.of(words.split(" "))));
        return score(query, slots);
    }

    /** Returns the number of each word at which a match begins. */
    public IntStream starts(TextQuery.Leaf leaf, List<String> words) {
        scope.worked(1 + words.size() / WORDS_A_STEP);
        if (leaf instanceof TextQuery.Phrase phrase) {
            List<String> sought = phrase.words();
            return IntStream.rangeClosed(0, words.size() - sought.size())
                    .filter(at -> words.get(at).equals(sought.get(0))
                            && words.subList(at, at + sought.size()).equals(sought));
        }
        Predicate<String> fits = test(leaf);
        return IntStream.range(0, words.size()).filter(at -> fits.test(words.get(at)));
    }

    private Predicate<String> test(TextQuery.Leaf leaf) {
        if (leaf instanceof TextQuery.OneOf oneOf) {
            return Set.copyOf(oneOf.words())::contains;
        }
        if (leaf instanceof TextQuery.Prefix prefix) {
            return word -> word.startsWith(prefix.start());
        }
        return automata.computeIfAbsent((TextQuery.Near) leaf, TextMatcher::automaton)::run;
    }

    private static CharacterRunAutomaton automaton(TextQuery.Near near) {
        int fixed = near.word().offsetByCodePoints(0, near.fixed());
        return new CharacterRunAutomaton(new LevenshteinAutomata(near.word().substring(fixed), true)
                .toAutomaton(near.edits(), near.word().substring(0, fixed)));
    }

    private OptionalDouble score(TextQuery query, Map<String, List<String>> slots) {
        if (query instanceof TextQuery.Leaf leaf) {
            boolean isFound = starts(leaf, slots.getOrDefault(leaf.slot(), List.of()))
                    .findAny()
                    .isPresent();
            return isFound ? OptionalDouble.of(1) : OptionalDouble.empty();
        }
        if (query instanceof TextQuery.Weighted weighted) {
            return score(weighted.part(), slots).stream()
                    .map(score -> score * weighted.weight())
                    .findAny();
        }
        if (query instanceof TextQuery.Fixed fixed) {
            return score(fixed.part(), slots).stream().map(any -> fixed.score()).findAny();
        }
        boolean needsAll = query instanceof TextQuery.All;
        boolean isFound = needsAll;
        double total = 0;
        for (TextQuery part : ((TextQuery.Compound) query).parts()) {
            OptionalDouble score = score(part, slots);
            if (score.isPresent()) {
                isFound = true;
                total = query instanceof TextQuery.Best
                        ? Math.max(total, score.getAsDouble())
                        : total + score.getAsDouble();
            } else if (needsAll) {
                return score;
            }
        }
        return isFound ? OptionalDouble.of(total) : OptionalDouble.empty();
    }
}

package dev.millrace.spi.search;

import dev.millrace.index.MatchMode;
import java.util.ArrayList;
import java.util.List;

/** Cuts the chunks of a search's text into the parts that its mode looks for, and finds their synonyms and stop words. */
final class PartCollector {
    private static final String WITHIN_WORDS = "'’._";

    private final Vocabulary vocabulary;
    private final MatchMode mode;
    private final List<SearchPart> parts = new ArrayList<>();

    /** The latest words that could make up one synonym: they are for the same slots, and have no phrase between them. */
    private final List<Word> row = new ArrayList<>();

    /** For each of the last parts, which are made of those words, where it begins among them. */
    private final List<Integer> starts = new ArrayList<>();

    private List<WordSlot> rowSlots = List.of();
    private int chunks;

    PartCollector(Vocabulary vocabulary, MatchMode mode) {
        this.vocabulary = vocabulary;
        this.mode = mode;
    }

    void add(String chunk, List<WordSlot> slots, boolean isQuoted) {
        List<Word> words = vocabulary.words(chunk);
        chunks++;
        if (isQuoted || !slots.equals(rowSlots)) {
            endRow();
            rowSlots = slots;
        }
        if (words.isEmpty()) {
            return;
        }
        if (isQuoted) {
            parts.add(new SearchPart(words, chunk, slots, chunks, true, false, List.of()));
            return;
        }
        for (int from = 0; from < words.size(); ) {
            int to = endOfPart(chunk, words, from);
            List<Word> some = words.subList(from, to);
            String typed = some.size() == words.size()
                    ? chunk
                    : chunk.substring(some.get(0).from(), words.get(to - 1).to());
            boolean isStopWord =
                    some.stream().skip(1).allMatch(word -> word.stem().isEmpty())
                            && vocabulary.isStopWord(chunk, some.get(0));
            parts.add(new SearchPart(some, typed, slots, chunks, false, isStopWord, List.of()));
            starts.add(row.size() + from);
            from = mode != MatchMode.ALL && arePaired(words, to - 1) ? to - 1 : to;
        }
        row.addAll(words);
    }

    List<SearchPart> finish() {
        endRow();
        return parts.stream().allMatch(SearchPart::isLeftOut)
                ? parts.stream().map(SearchPart::kept).toList()
                : List.copyOf(parts);
    }

    /** Where no spaces show the words, each two neighbours are a part. */
    private int endOfPart(String chunk, List<Word> words, int from) {
        if (mode == MatchMode.ALL) {
            return words.size();
        }
        if (arePaired(words, from)) {
            return from + 2;
        }
        int to = from + 1;
        while (mode == MatchMode.ANY && to < words.size() && readAsOne(chunk, words.get(to - 1), words.get(to))) {
            to++;
        }
        return to;
    }

    private static boolean arePaired(List<Word> words, int first) {
        return first + 1 < words.size()
                && words.get(first).kind() == Word.Kind.CHARACTER
                && words.get(first + 1).kind() == Word.Kind.CHARACTER
                && words.get(first + 1).from() <= words.get(first).to();
    }

    /** By Unicode's rules {@code don't}, {@code 1,000} and {@code example.com} are one word each. A piece alone means little. */
    private static boolean readAsOne(String chunk, Word left, Word right) {
        if (right.from() != left.to() + 1 || left.kind() != Word.Kind.RUN || right.kind() != Word.Kind.RUN) {
            return false;
        }
        char between = chunk.charAt(left.to());
        return WITHIN_WORDS.indexOf(between) >= 0
                || (between == ','
                        && Character.isDigit(chunk.charAt(left.to() - 1))
                        && Character.isDigit(chunk.charAt(right.from())));
    }

    /** Each part within a phrase that has synonyms gets them, so that {@code ny} satisfies both {@code new} and {@code york}. */
    private void endRow() {
        int first = parts.size() - starts.size();
        for (int part = 0; part < starts.size(); part++) {
            int start = starts.get(part);
            int end = start + parts.get(first + part).words().size();
            for (int from = Math.max(0, end - vocabulary.longestSynonym()); from <= start; from++) {
                for (int to = end; to <= Math.min(row.size(), from + vocabulary.longestSynonym()); to++) {
                    List<Vocabulary.Synonym> found = vocabulary.synonymsOf(row.subList(from, to));
                    if (!found.isEmpty()) {
                        SearchPart richer = parts.get(first + part).plus(found);
                        parts.set(first + part, to - from == end - start ? richer.kept() : richer);
                    }
                }
            }
        }
        row.clear();
        starts.clear();
    }
}

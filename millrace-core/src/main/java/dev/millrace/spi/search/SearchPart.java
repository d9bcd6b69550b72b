package dev.millrace.spi.search;

import java.util.List;
import java.util.stream.Stream;

/**
 * A word or phrase of a search's text.
 *
 * @param typed the text that it was read from
 * @param chunk tells apart the pieces of the text that spaces and quotes divide it into
 * @param isQuoted whether it stood in quotes, and so means just what it says
 * @param isLeftOut whether it is a stop word, in a text that has other words
 */
public record SearchPart(
        List<Word> words,
        String typed,
        List<WordSlot> slots,
        int chunk,
        boolean isQuoted,
        boolean isLeftOut,
        List<Vocabulary.Synonym> synonyms) {
    /**
     * A word that is typed without its accents may get another stem, so it is sought as it is written too. That counts for
     * little, or a rare form of a word would rank above the others.
     */
    private static final float AS_WRITTEN = 0.3f;

    private static final float SYNONYM = 0.8f;

    /** Returns what finds it, its other forms in the language and its synonyms, with the fields' weights. */
    public TextQuery query() {
        return TextQuery.any(
                slots.stream().map(slot -> in(slot).times(slot.weight())).toList());
    }

    /** Returns the same for one slot, without its weight. */
    public TextQuery in(WordSlot slot) {
        return TextQuery.best(Stream.concat(
                        Stream.of(phrase(words, typed, slot)),
                        synonyms.stream()
                                .map(other -> phrase(other.words(), other.typed(), slot)
                                        .times(SYNONYM)))
                .toList());
    }

    SearchPart kept() {
        return new SearchPart(words, typed, slots, chunk, isQuoted, false, synonyms);
    }

    SearchPart plus(List<Vocabulary.Synonym> more) {
        List<Vocabulary.Synonym> all =
                Stream.concat(synonyms.stream(), more.stream()).distinct().toList();
        return new SearchPart(words, typed, slots, chunk, isQuoted, isLeftOut, all);
    }

    private static TextQuery phrase(List<Word> words, String typed, WordSlot slot) {
        TextQuery written = new TextQuery.Phrase(
                slot.words(), words.stream().map(Word::text).toList(), typed);
        List<String> stems =
                words.stream().map(Word::stem).filter(stem -> !stem.isEmpty()).toList();
        String stemSlot = slot.stems();
        return stemSlot == null || stems.isEmpty()
                ? written
                : new TextQuery.Best(List.of(new TextQuery.Phrase(stemSlot, stems, null), written.times(AS_WRITTEN)));
    }
}

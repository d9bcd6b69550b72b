package dev.millrace.spi.search;

import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.text.UnicodeSet.SpanCondition;
import java.util.function.Consumer;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;

/**
 * Splits text into the words that are indexed and sought. Back ends are handed the result, so what matches never depends
 * on a server's analysers.
 *
 * <p>The classes of characters are ICU's, so they do not change with the JDK, and the folding is that of Lucene's ICU
 * analyser. Lucene's tokenizers are not used: they keep {@code in_progress} and {@code example.com} whole, and cut Chinese
 * and Thai by a dictionary, so that a part of either could not be found.
 */
final class Words {
    /** A longer run is split, since indexes bound the length of a word. */
    private static final int RUN_LENGTH = 100;

    /** With the soft hyphen, and the signs that lengthen and voice kana. */
    private static final UnicodeSet MARKS = new UnicodeSet("[[:M:]\\u00AD\\u30FC\\uFF70\\uFF9E\\uFF9F]").freeze();

    private static final UnicodeSet CHARACTERS = new UnicodeSet(
                    "[[[:Han:][:Hiragana:][:Katakana:][:Thai:][:Lao:][:Khmer:][:Myanmar:]]&[[:L:][:Nl:]]]")
            .freeze();
    /** A voiced kana is another letter, rather than one with an accent. */
    private static final UnicodeSet KANA = new UnicodeSet("[[:Hiragana:][:Katakana:]]").freeze();

    private static final UnicodeSet SYMBOLS =
            new UnicodeSet("[[:So:][:No:][:Nl:]]").removeAll(CHARACTERS).freeze();
    private static final UnicodeSet STARTS =
            new UnicodeSet("[[:L:][:Nd:]]").addAll(CHARACTERS).addAll(SYMBOLS).freeze();
    private static final UnicodeSet RUNS = new UnicodeSet(STARTS)
            .addAll(MARKS)
            .removeAll(CHARACTERS)
            .removeAll(SYMBOLS)
            .freeze();

    private Words() {}

    static void read(String text, Consumer<Word> receiver) {
        int from = STARTS.span(text, 0, SpanCondition.NOT_CONTAINED);
        while (from < text.length()) {
            int first = text.codePointAt(from);
            Word.Kind kind = kindOf(first);
            int to = (kind == Word.Kind.RUN ? RUNS : MARKS)
                    .span(text, from + Character.charCount(first), SpanCondition.SIMPLE);
            for (int end; from < to; from = end) {
                end = to - from <= RUN_LENGTH ? to : wholeCharacter(text, from + RUN_LENGTH);
                String word = fold(text.substring(from, end));
                if (!word.isEmpty()) {
                    receiver.accept(new Word(word, word, from, end, kind));
                }
            }
            from = STARTS.span(text, to, SpanCondition.NOT_CONTAINED);
        }
    }

    static Word.Kind kindOf(int character) {
        return CHARACTERS.contains(character)
                ? Word.Kind.CHARACTER
                : SYMBOLS.contains(character) ? Word.Kind.SYMBOL : Word.Kind.RUN;
    }

    /** Removes case, accents, width and the like. One ligature can stand for a whole sentence. */
    static String fold(String word) {
        boolean isKana = !word.isEmpty() && KANA.contains(word.codePointAt(0));
        String folded = (isKana
                        ? Normalizer2.getNFKCCasefoldInstance().normalize(word).replace("\u30FC", "")
                        : ICUFoldingFilter.NORMALIZER.normalize(word))
                .replace(" ", "");
        return folded.length() <= Word.MAX_LENGTH
                ? folded
                : folded.substring(0, wholeCharacter(folded, Word.MAX_LENGTH));
    }

    private static int wholeCharacter(String text, int end) {
        return Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end;
    }
}

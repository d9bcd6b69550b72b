package dev.millrace.spi.search;

import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.text.UnicodeSet.SpanCondition;
import java.util.ArrayList;
import java.util.List;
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

    static List<Word> of(String text) {
        var words = new ArrayList<Word>();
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
                    words.add(new Word(word, word, from, end, kind));
                }
            }
            from = STARTS.span(text, to, SpanCondition.NOT_CONTAINED);
        }
        return words;
    }

    /** Returns a word for each sequence of words that only punctuation keeps apart. */
    static List<Word> joined(String text, List<Word> words) {
        var joined = new ArrayList<Word>(0);
        for (int first = 0, last = 0; first < words.size(); first = ++last) {
            while (last + 1 < words.size() && areJoined(text, words.get(last), words.get(last + 1))) {
                last++;
            }
            if (last > first) {
                var whole = new StringBuilder(Word.JOINED);
                words.subList(first, last + 1).forEach(word -> whole.append(word.text()));
                if (whole.length() <= RUN_LENGTH) {
                    joined.add(new Word(
                            whole.toString(),
                            "",
                            words.get(first).from(),
                            words.get(last).to(),
                            Word.Kind.RUN));
                }
            }
        }
        return joined;
    }

    static Word.Kind kindOf(int character) {
        return CHARACTERS.contains(character)
                ? Word.Kind.CHARACTER
                : SYMBOLS.contains(character) ? Word.Kind.SYMBOL : Word.Kind.RUN;
    }

    /** Removes case, accents, width and the like. One ligature can stand for a whole sentence. */
    static String fold(String word) {
        String folded = ICUFoldingFilter.NORMALIZER.normalize(word).replace(" ", "");
        return folded.length() <= Word.MAX_LENGTH
                ? folded
                : folded.substring(0, wholeCharacter(folded, Word.MAX_LENGTH));
    }

    private static boolean areJoined(String text, Word left, Word right) {
        for (int at = left.to(); at < right.from(); at++) {
            if (Character.isWhitespace(text.charAt(at))) {
                return false;
            }
        }
        return left.kind() == Word.Kind.RUN && right.kind() == Word.Kind.RUN;
    }

    private static int wholeCharacter(String text, int end) {
        return Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end;
    }
}

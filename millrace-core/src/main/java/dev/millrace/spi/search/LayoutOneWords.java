package dev.millrace.spi.search;

import java.text.Normalizer;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text as layout 1 did, for an index that serves until its successor is built. */
final class LayoutOneWords {
    /** Normalising never reaches from one of these into the next. */
    private static final Pattern CHARACTER_WITH_MARKS = Pattern.compile("(?s).\\p{M}*+");

    /** A longer run is split, since indexes bound the length of a word. */
    private static final int WORD_CHARS = 100;

    private static final Set<Character.UnicodeScript> WRITTEN_WITHOUT_SPACES = EnumSet.of(
            Character.UnicodeScript.HAN,
            Character.UnicodeScript.HIRAGANA,
            Character.UnicodeScript.KATAKANA,
            Character.UnicodeScript.THAI,
            Character.UnicodeScript.LAO,
            Character.UnicodeScript.KHMER,
            Character.UnicodeScript.MYANMAR);

    private LayoutOneWords() {}

    /** Passes on the words in lower case and without accents. */
    static void read(String text, Consumer<Word> receiver) {
        var word = new StringBuilder();
        int room = 0;
        int from = 0;
        int to = 0;
        for (Matcher written = CHARACTER_WITH_MARKS.matcher(text); written.find(); ) {
            for (int c : Normalizer.normalize(written.group(), Normalizer.Form.NFD)
                    .toUpperCase(Locale.ROOT)
                    .codePoints()
                    .toArray()) {
                if (isIgnored(c)) {
                    continue;
                }
                boolean alone = standsAlone(c);
                if (!alone && !Character.isLetterOrDigit(c) && !isMark(c)) {
                    room = 0;
                    continue;
                }
                if (alone || room == 0) {
                    pass(word, from, to, receiver);
                    from = written.start();
                    room = alone ? 1 : WORD_CHARS;
                }
                word.appendCodePoint(Character.toLowerCase(c));
                to = written.end();
                room--;
            }
        }
        pass(word, from, to, receiver);
    }

    /** Passes a word on unless it is empty, and empties it. */
    private static void pass(StringBuilder word, int from, int to, Consumer<Word> receiver) {
        if (!word.isEmpty()) {
            receiver.accept(new Word(word.toString(), word.toString(), from, to, Words.kindOf(word.codePointAt(0))));
        }
        word.setLength(0);
    }

    /** Accents, the selectors of an emoji's style, and soft hyphens. */
    private static boolean isIgnored(int c) {
        return (c >= 0x300 && c <= 0x36F) || (c >= 0xFE00 && c <= 0xFE0F) || c == 0xAD;
    }

    /** Such a character is a word by itself, so that a run of them is found as a phrase. */
    private static boolean standsAlone(int c) {
        return c > 0x7F
                && (Character.getType(c) == Character.OTHER_SYMBOL
                        || (Character.isLetter(c) && WRITTEN_WITHOUT_SPACES.contains(Character.UnicodeScript.of(c))));
    }

    private static boolean isMark(int c) {
        int type = Character.getType(c);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }
}

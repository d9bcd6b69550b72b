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
    private static final Pattern CHUNK = Pattern.compile("\\S+");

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

    /** Each word has the place of all that stands between the spaces around it. */
    static void read(String text, Consumer<Word> receiver) {
        for (Matcher chunk = CHUNK.matcher(text); chunk.find(); ) {
            for (String word : split(chunk.group()).split(" ", -1)) {
                if (!word.isEmpty()) {
                    receiver.accept(
                            new Word(word, word, chunk.start(), chunk.end(), Words.kindOf(word.codePointAt(0))));
                }
            }
        }
    }

    /** Returns the words in lower case and without accents, joined by single spaces. */
    private static String split(String text) {
        String plain = Normalizer.normalize(text, Normalizer.Form.NFD).toUpperCase(Locale.ROOT);
        var words = new StringBuilder(plain.length());
        int room = 0;
        for (int i = 0; i < plain.length(); ) {
            int c = plain.codePointAt(i);
            i += Character.charCount(c);
            if (isIgnored(c)) {
                continue;
            }
            boolean alone = standsAlone(c);
            if (!alone && !Character.isLetterOrDigit(c) && !isMark(c)) {
                room = 0;
                continue;
            }
            if (alone || room == 0) {
                words.append(words.isEmpty() ? "" : " ");
                room = alone ? 1 : WORD_CHARS;
            }
            words.appendCodePoint(Character.toLowerCase(c));
            room--;
        }
        return words.toString();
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

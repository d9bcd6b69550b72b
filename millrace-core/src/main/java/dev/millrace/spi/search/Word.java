package dev.millrace.spi.search;

/**
 * One word of a text.
 *
 * @param text as it is indexed and sought: without case or accents, and with no space
 * @param stem the same as the text without a language; empty for what only clings to a word, as in {@code cat's} and {@code l'eau}
 * @param from where it begins in the text that it was read from, in UTF-16 units
 */
public record Word(String text, String stem, int from, int to, Kind kind) {
    /** Begins the word that stands for several without their separators, such as {@code +wifi} for {@code Wi-Fi}. */
    public static final String JOINED = "+";

    /** The most UTF-16 units in a word. A server splits one of 255. */
    public static final int MAX_LENGTH = 200;

    /** What a word is made of. */
    public enum Kind {
        /** A run of letters and digits. */
        RUN,
        /** One character of a script that is written without spaces. */
        CHARACTER,
        /** An emoji or another symbol. */
        SYMBOL
    }

    /** Returns whether this and the next may be written as one. Two numbers may not, as in 1.5, unless the second could be a group of digits. */
    public boolean joins(Word next) {
        return kind == Kind.RUN
                && next.kind == Kind.RUN
                && !(Character.isDigit(text.charAt(text.length() - 1))
                        && Character.isDigit(next.text.charAt(0))
                        && next.text.chars().takeWhile(Character::isDigit).count() < 3);
    }

    Word withStem(String stem) {
        return new Word(text, stem, from, to, kind);
    }
}

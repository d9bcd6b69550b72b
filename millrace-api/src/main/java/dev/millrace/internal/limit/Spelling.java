package dev.millrace.internal.limit;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Helps messages to quote what a user gave. */
public final class Spelling {
    private static final int COMPARED_CHARACTERS = 100;

    private Spelling() {}

    /** Returns the first of the valid names that the fewest edits lead to, ignoring case; nothing if there are none. */
    public static Optional<String> nearest(String given, Collection<String> valid) {
        return valid.stream().min(Comparator.comparingInt(name -> distance(fold(given), fold(name))));
    }

    /** Returns whether two edits or fewer lead from one word to the other, ignoring case. */
    public static boolean isNear(String given, String valid) {
        return distance(fold(given), fold(valid)) <= 2;
    }

    /**
     * Returns whether a word is very likely a slip for another: it differs in case alone or, if the other has four letters
     * or more, by one letter or by two that are swapped.
     */
    public static boolean isSlip(String given, String valid) {
        char[] typed = fold(given).toCharArray();
        char[] meant = fold(valid).toCharArray();
        int first = Arrays.mismatch(typed, meant);
        if (first < 0 || meant.length < 4) {
            return first < 0;
        }
        if (first + 1 < typed.length && typed.length == meant.length && typed[first] == meant[first + 1]) {
            typed[first] = typed[first + 1];
            typed[first + 1] = meant[first + 1];
        }
        return Arrays.equals(typed, meant) || distance(fold(given), fold(valid)) == 1;
    }

    /** Cuts a text after so many characters, and never within one. */
    public static String shorten(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters)) + "...";
    }

    private static String fold(String name) {
        return name.substring(0, Math.min(name.length(), COMPARED_CHARACTERS)).toLowerCase(Locale.ROOT);
    }

    private static int distance(String from, String to) {
        int[] edits = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = edits[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = edits[j + 1];
                edits[j + 1] = Math.min(replaced, Math.min(edits[j], edits[j + 1]) + 1);
            }
        }
        return edits[to.length()];
    }
}

package dev.millrace.server.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Finds what a mistyped name was meant to be. */
final class Spelling {
    private static final int LONGEST_NAME = 64;

    private Spelling() {}

    /** Names the nearest valid name, and all of them if they are few. */
    static String advice(String given, Collection<String> valid) {
        if (valid.isEmpty()) {
            return "none is valid here";
        }
        String typed =
                given.substring(0, Math.min(given.length(), LONGEST_NAME)).toLowerCase(Locale.ROOT);
        String nearest =
                Collections.min(valid, Comparator.comparingInt(name -> distance(typed, name.toLowerCase(Locale.ROOT))));
        return "did you mean " + nearest + "?"
                + (valid.size() > 1 && valid.size() <= 12 ? " (valid: " + String.join(", ", valid) + ")" : "");
    }

    /** Counts the letters that only one of the two has, so a swap or a cut-off end still lies near. */
    private static int distance(String left, String right) {
        int[][] shared = new int[left.length() + 1][right.length() + 1];
        for (int i = 0; i < left.length(); i++) {
            for (int j = 0; j < right.length(); j++) {
                shared[i + 1][j + 1] = left.charAt(i) == right.charAt(j)
                        ? shared[i][j] + 1
                        : Math.max(shared[i][j + 1], shared[i + 1][j]);
            }
        }
        return left.length() + right.length() - 2 * shared[left.length()][right.length()];
    }
}

package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A regular expression as jq spells it, run by Java's engine. Unlike the library's, that one reads its text through an
 * interface, where each read, and each {@linkplain RegexRewriter tick}, is charged to the budget.
 *
 * @param names each group's name, or an empty string
 * @param readCost in ticks
 * @param parts how many may each leave calls on the stack for one character; 0 unless a group is repeated
 */
record Regex(Pattern pattern, List<String> names, boolean global, boolean skipsEmpty, int readCost, int parts) {
    /** The engine recurses for each repeat of a group. Up to here that is sure to fit the deep stack. */
    private static final int LONGEST_RECURSIVE_TEXT = 100_000;

    private static final int CACHED = 256;
    private static final int LONGEST_PATTERN = 10_000;
    private static final Map<List<String>, Regex> CACHE = new ConcurrentHashMap<>();
    /** A search leaves a few calls on the stack for each tick, and for each part and character. One of the two must be low. */
    private static final int DEEPEST_TICKS = 1_000_000;

    private static final int DEEPEST_PARTS = 500_000;
    private static final int TICKS_PER_STEP = 8;

    static Regex of(JsonNode source, JsonNode modifiers) throws JqError {
        String text = StringBuiltins.text(source);
        String flags = modifiers.isNull() ? "" : StringBuiltins.text(modifiers);
        Budget.spend(10 + text.length());
        List<String> key = List.of(text, flags);
        Regex regex = CACHE.get(key);
        if (regex == null) {
            regex = compile(text, flags);
            if (CACHE.size() >= CACHED) {
                CACHE.clear();
            }
            CACHE.put(key, regex);
        }
        return regex;
    }

    Matcher matcher(String text) {
        if (parts > 0 && text.length() > LONGEST_RECURSIVE_TEXT) {
            throw JqProgram.failed("a regular expression that repeats a group was given over 100,000 characters;"
                    + " repeat a class such as [ab]* instead");
        }
        return pattern.matcher(new ChargedText(text, readCost, (text.length() + 1L) * parts > DEEPEST_PARTS))
                .useTransparentBounds(true);
    }

    /** Moves to the next match that counts. */
    boolean find(Matcher matcher) {
        while (matcher.find()) {
            if (!skipsEmpty || matcher.end() > matcher.start()) {
                return true;
            }
        }
        return false;
    }

    private static Regex compile(String text, String flags) throws JqError {
        if (text.length() > LONGEST_PATTERN || !flags.matches("[gixnsp]{0,16}")) {
            throw new JqError("a regular expression has at most 10,000 characters, and the flags g, i, x, n, s and p");
        }
        int options = Pattern.UNICODE_CHARACTER_CLASS
                | (flags.contains("i") ? Pattern.CASE_INSENSITIVE : 0)
                | (flags.contains("p") ? Pattern.DOTALL : 0);
        var rewriter = new RegexRewriter(text, flags.contains("x"));
        try {
            Pattern pattern = Pattern.compile(rewriter.rewrite(), options);
            int readCost = TICKS_PER_STEP / 2 * (1 + rewriter.longestClass / 128);
            int parts = rewriter.repeatsGroup ? rewriter.parts : 0;
            return new Regex(pattern, rewriter.names, flags.contains("g"), flags.contains("n"), readCost, parts);
        } catch (PatternSyntaxException e) {
            if (e.getDescription().startsWith("Stack overflow")) {
                // That depends on the caller's stack, so the run must start again on the deep one.
                throw new StackOverflowError();
            }
            throw RegexRewriter.invalid(e.getDescription());
        }
    }

    private static final class ChargedText implements CharSequence {
        private static final int TICKS_PER_CHARGE = 1_024;

        private final String text;
        private final int readCost;
        private final boolean mayGoDeep;
        private int unpaid;
        private int ticks;

        ChargedText(String text, int readCost, boolean mayGoDeep) {
            this.text = text;
            this.readCost = readCost;
            this.mayGoDeep = mayGoDeep;
        }

        @Override
        public char charAt(int index) {
            charge(readCost);
            return text.charAt(index);
        }

        /** A tick. */
        @Override
        public int length() {
            if (mayGoDeep && ++ticks > DEEPEST_TICKS) {
                throw JqProgram.failed(
                        "a regular expression that repeats a group has too many parts for so long a string; repeat a class such as [ab]* instead");
            }
            charge(1);
            return text.length();
        }

        private void charge(int cost) {
            unpaid += cost;
            if (unpaid >= TICKS_PER_CHARGE) {
                Budget.spend(unpaid / TICKS_PER_STEP);
                unpaid = 0;
            }
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}

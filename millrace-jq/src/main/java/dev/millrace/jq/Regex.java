package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A regular expression as jq spells it, run by Java's engine. Unlike the library's, that one reads its text through an
 * interface, where each read can be charged to the budget.
 *
 * @param names each group's name, or an empty string
 */
record Regex(Pattern pattern, List<String> names, boolean global, boolean skipsEmpty, boolean recurses) {
    /** The engine recurses for each repeat of a group. Up to here that is sure to fit the deep stack. */
    private static final int LONGEST_RECURSIVE_TEXT = 100_000;

    private static final int CACHED = 256;
    private static final int LONGEST_PATTERN = 10_000;
    private static final Map<List<String>, Regex> CACHE = new ConcurrentHashMap<>();
    private static final Pattern PART = Pattern.compile(
            "\\\\k<(?<reference>\\w+)>|\\\\.|\\[\\^?]?(?:\\[:\\w+:]|\\\\.|[^]\\\\])*+]|(?<group>\\((?:\\?<(?<name>\\w+)>|(?!\\?)))");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\w+):]");
    private static final Pattern REPEATED_GROUP = Pattern.compile("(?<!\\\\)\\)[*+{]");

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
        if (recurses && text.length() > LONGEST_RECURSIVE_TEXT) {
            throw JqProgram.failed("a regular expression that repeats a group was given over 100,000 characters;"
                    + " repeat a class such as [ab]* instead");
        }
        return pattern.matcher(new ChargedText(text));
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
                | (flags.contains("x") ? Pattern.COMMENTS : 0)
                | (flags.contains("p") ? Pattern.DOTALL : 0);
        List<String> names = new ArrayList<>();
        String translated = PART.matcher(text).replaceAll(part -> Matcher.quoteReplacement(translate(part, names)));
        try {
            return new Regex(
                    Pattern.compile(translated, options),
                    names,
                    flags.contains("g"),
                    flags.contains("n"),
                    REPEATED_GROUP.matcher(text).find());
        } catch (PatternSyntaxException e) {
            throw new JqError("the regular expression is not valid: " + e.getDescription());
        }
    }

    /** Takes the names out, as Java's may hold no underscore, and respells classes such as {@code [:alpha:]}. */
    private static String translate(java.util.regex.MatchResult part, List<String> names) {
        String reference = part.group(1);
        if (reference != null) {
            return names.contains(reference) ? "(?:\\" + (names.indexOf(reference) + 1) + ")" : part.group();
        }
        if (part.group(2) != null) {
            names.add(Objects.requireNonNullElse(part.group(3), ""));
            return "(";
        }
        return POSIX_CLASS.matcher(part.group()).replaceAll("\\\\p{Is$1}");
    }

    private static final class ChargedText implements CharSequence {
        private static final int READS_PER_CHARGE = 256;

        private final String text;
        private int reads;

        ChargedText(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++reads % READS_PER_CHARGE == 0) {
                Budget.spend(READS_PER_CHARGE / 2);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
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

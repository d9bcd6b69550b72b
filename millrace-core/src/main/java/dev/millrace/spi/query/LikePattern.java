package dev.millrace.spi.query;

import dev.millrace.query.Field;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The patterns of {@code LIKE}. Matching takes at worst the product of the two lengths, and no stack. */
public final class LikePattern {
    /** The escape character, unless {@code ESCAPE} gives another. */
    public static final String ESCAPE = "\\";

    private static final int CHARACTERS = 1_000;
    private static final int ANY_TEXT = -1;
    private static final int ANY_CHARACTER = -2;

    /** Code points and wildcards. */
    private final int[] steps;

    /** Reads a pattern. Its escape is one character, or empty for none. */
    public LikePattern(String pattern, String escape) {
        IntStream.Builder read = IntStream.builder();
        for (PrimitiveIterator.OfInt points = pattern.codePoints().iterator(); points.hasNext(); ) {
            int point = points.nextInt();
            if (escape.isEmpty() || point != escape.codePointAt(0)) {
                read.add(point == '%' ? ANY_TEXT : point == '_' ? ANY_CHARACTER : point);
            } else if (points.hasNext()) {
                read.add(points.nextInt());
            } else {
                throw QueryErrors.invalid("the pattern of LIKE ends with its escape character; write that twice");
            }
        }
        this.steps = read.build().toArray();
    }

    /** Reads a user's pattern, within the limits. */
    public static LikePattern given(String given, String escape) {
        if (given.length() > CHARACTERS) {
            throw QueryErrors.invalid("the pattern of LIKE is over 1,000 characters long; shorten it");
        }
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw QueryErrors.invalid("ESCAPE has several characters; give one, or '' for none");
        }
        return new LikePattern(given, escape);
    }

    /** Returns the test of a field against a user's pattern: an equality, which any index serves, if it has no wildcard. */
    public static Condition test(Field field, String text, String escape) {
        LikePattern pattern = given(text, escape);
        return Arrays.stream(pattern.steps).allMatch(step -> step >= 0)
                ? new Condition.In(field, List.of(new String(pattern.steps, 0, pattern.steps.length)))
                : new Condition.Like(field, pattern.format('%', '_'));
    }

    /** Writes the pattern with these wildcards, and with the backslash as its escape character. */
    public String format(char anyText, char anyCharacter) {
        var pattern = new StringBuilder();
        for (int step : steps) {
            if (step == anyText || step == anyCharacter || step == '\\') {
                pattern.append(ESCAPE);
            }
            pattern.appendCodePoint(step == ANY_TEXT ? anyText : step == ANY_CHARACTER ? anyCharacter : step);
        }
        return pattern.toString();
    }

    /**
     * On a mismatch it backtracks only to the last {@code %}, which can match all that an earlier one could.
     *
     * @param backtracked told, each time, how many characters are read again
     */
    public boolean matches(String text, IntConsumer backtracked) {
        int step = 0;
        int at = 0;
        int retryStep = -1;
        int retryAt = 0;
        while (at < text.length()) {
            int point = text.codePointAt(at);
            if (step < steps.length && steps[step] == ANY_TEXT) {
                retryStep = ++step;
                retryAt = at;
            } else if (step < steps.length && (steps[step] == point || steps[step] == ANY_CHARACTER)) {
                step++;
                at += Character.charCount(point);
            } else if (retryStep >= 0) {
                if (at > retryAt) {
                    backtracked.accept(at - retryAt);
                }
                step = retryStep;
                retryAt += Character.charCount(text.codePointAt(retryAt));
                at = retryAt;
            } else {
                return false;
            }
        }
        while (step < steps.length && steps[step] == ANY_TEXT) {
            step++;
        }
        return step == steps.length;
    }
}

package dev.millrace.internal.term;

import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.query.QueryErrors;
import java.util.function.IntUnaryOperator;

/** SQL's functions of strings. They count code points, from 1. */
final class TextFunctions {
    /** Seeking takes at worst the product of the two lengths, and cannot be stopped. */
    private static final int SOUGHT_CHARACTERS = 1_000;

    private TextFunctions() {}

    /** Maps each character by itself, as PostgreSQL does in a UTF-8 locale, so the length stays. */
    static String lower(String text) {
        return map(text, Character::toLowerCase);
    }

    static String upper(String text) {
        return map(text, Character::toUpperCase);
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    static String trimStart(String text, String characters) {
        checkSought(characters);
        int start = 0;
        while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        return text.substring(start);
    }

    static String trimEnd(String text, String characters) {
        checkSought(characters);
        int end = text.length();
        while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(0, end);
    }

    static String substring(String text, long from, long count) {
        if (count < 0) {
            throw QueryErrors.invalid("the length of a substring is negative; give 0 or more");
        }
        return text.substring(offset(text, from - 1), offset(text, from - 1 + count));
    }

    static String left(String text, int count) {
        return text.substring(0, offset(text, count < 0 ? length(text) + count : count));
    }

    static String right(String text, int count) {
        return text.substring(offset(text, count < 0 ? -count : length(text) - count));
    }

    static int position(String text, String sought) {
        checkSought(sought);
        int found = text.indexOf(sought);
        return found < 0 ? 0 : text.codePointCount(0, found) + 1;
    }

    static String replace(String text, String sought, String replacement) {
        checkLength(text.length() + (long) occurrences(text, sought) * (replacement.length() - sought.length()));
        return sought.isEmpty() ? text : text.replace(sought, replacement);
    }

    /** A negative number counts from the end. */
    static String part(String text, String separator, int number) {
        if (number == 0) {
            throw QueryErrors.invalid("split_part counts from 1, or back from -1; give such a number");
        }
        int separators = occurrences(text, separator);
        int before = number > 0 ? number - 1 : separators + 1 + number;
        if (before < 0 || before > separators) {
            return "";
        }
        int start = 0;
        for (int i = 0; i < before; i++) {
            start = text.indexOf(separator, start) + separator.length();
        }
        return text.substring(start, before == separators ? text.length() : text.indexOf(separator, start));
    }

    static void checkLength(long characters) {
        if (characters > Limits.DOCUMENT_BYTES) {
            throw QueryErrors.invalid("a computed string is over 4 MiB long; shorten its parts, for example with left");
        }
    }

    private static int occurrences(String text, String sought) {
        checkSought(sought);
        int count = 0;
        for (int at = text.indexOf(sought);
                at >= 0 && !sought.isEmpty();
                at = text.indexOf(sought, at + sought.length())) {
            count++;
        }
        return count;
    }

    private static void checkSought(String sought) {
        if (sought.length() > SOUGHT_CHARACTERS) {
            throw QueryErrors.invalid("a function is to look for a string of over 1,000 characters; shorten it");
        }
    }

    private static int offset(String text, long codePoints) {
        return text.offsetByCodePoints(0, (int) Math.max(0, Math.min(codePoints, length(text))));
    }

    private static String map(String text, IntUnaryOperator mapping) {
        var mapped = new StringBuilder(text.length());
        text.codePoints().forEach(point -> mapped.appendCodePoint(mapping.applyAsInt(point)));
        return mapped.toString();
    }
}

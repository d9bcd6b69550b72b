package dev.millrace.jq;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Respells a regular expression for Java's engine, so that all of the engine's work shows in its calls to the text.
 *
 * <p>The engine can work without reading, in empty groups, alternatives and anchors. So a {@link #TICK} follows everything
 * that need not read. That holds only if the engine parses the pattern as this class does, so quotations, comments and
 * blanks are resolved here. Groups lose their names, as Java's may hold no underscore.
 */
final class RegexRewriter {
    /** Always holds and changes nothing. With transparent bounds, the engine asks for the text's length to try it. */
    private static final String TICK = "(?!\\z.)";

    private static final Pattern QUOTATION = Pattern.compile("(?s)\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.");
    private static final Pattern BLANK = Pattern.compile("\\s+|#[^\\n\\r\\x85\\u2028\\u2029]*");
    private static final Pattern QUANTIFIER = Pattern.compile("[*+?]|\\{[^}]*}");
    private static final Pattern MODE = Pattern.compile("[?+]");
    private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\(?:b\\{g}|[AbBGzZ])");
    private static final Pattern NAMED_REFERENCE = Pattern.compile("\\\\k<(\\w+)>");
    private static final Pattern REFERENCE = Pattern.compile("\\\\([1-9])");
    private static final Pattern NAME = Pattern.compile("\\?<(\\w+)>");
    private static final Pattern LOOK = Pattern.compile("\\?(?:<?[=!]|>)");
    private static final Pattern FLAGS = Pattern.compile("\\?([imsduxU]*)(?:-([imsduxU]*))?([:)])");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\w+):]");
    private static final Pattern CLASS = Pattern.compile("\\[\\^?");
    private static final Pattern CONTROL = Pattern.compile("(?s)\\\\c(.)");
    private static final Pattern CHARACTER = Pattern.compile("(?s)\\\\[pPxN]\\{[^}]*}|\\\\?.");

    /** Each group's name, or an empty string. */
    final List<String> names = new ArrayList<>();

    /** The length of the longest class, each part of which the engine may try for one read. */
    int longestClass;

    /** How many parts may each leave calls on the stack without taking a character. */
    int parts;

    boolean repeatsGroup;

    private final String source;
    private final Matcher token;
    private final StringBuilder out = new StringBuilder();

    /** For each open group, whether blanks and comments were ignored before it. */
    private final Deque<Boolean> open = new ArrayDeque<>();

    private boolean extended;
    private int at;

    RegexRewriter(String pattern, boolean extended) {
        this.source = QUOTATION
                .matcher(pattern)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(1) == null
                                ? part.group()
                                : part.group(1)
                                        .codePoints()
                                        .mapToObj(RegexRewriter::literal)
                                        .collect(Collectors.joining())));
        this.token = BLANK.matcher(source);
        this.extended = extended;
    }

    String rewrite() throws JqError {
        while (hasMore()) {
            int start = out.length();
            if (take('|')) {
                out.append('|').append(TICK);
            } else if (take('(')) {
                openGroup();
            } else if (take(')')) {
                extended = open.isEmpty() ? extended : open.pop();
                out.append(TICK).append(')');
                repeatsGroup |= hasMore() && "*+{".indexOf(source.charAt(at)) >= 0;
                quantifier();
            } else if (assertion()) {
                out.append(TICK);
                parts++;
                if (hasMore() && sees(QUANTIFIER)) {
                    out.insert(start, "(?:").append(')');
                    quantifier();
                }
            } else if ("*+?".indexOf(source.charAt(at)) >= 0) {
                throw invalid("Dangling meta character '" + source.charAt(at) + "'");
            } else {
                int from = at;
                characters();
                longestClass = Math.max(longestClass, at - from);
                quantifier();
            }
        }
        return out.toString();
    }

    static JqError invalid(String why) {
        return new JqError("the regular expression is not valid: " + why);
    }

    private void openGroup() throws JqError {
        open.push(extended);
        parts++;
        out.append('(');
        if (!hasMore() || source.charAt(at) != '?') {
            names.add("");
        } else if (take(NAME)) {
            names.add(token.group(1));
        } else if (take(LOOK)) {
            out.append(token.group());
        } else if (take(FLAGS)) {
            extended =
                    (extended || token.group(1).contains("x")) && !token.group().matches(".*-.*x.*");
            out.append(token.group().replace("x", ""));
            if (token.group(3).equals(")")) {
                open.pop();
            }
        } else {
            throw invalid("Unknown group type or inline modifier");
        }
        out.append(TICK);
    }

    /** Takes an atom that may match without reading. The engine also lets a count repeat nothing at all. */
    private boolean assertion() throws JqError {
        if (take(ANCHOR)) {
            out.append(token.group());
        } else if (take(NAMED_REFERENCE)) {
            if (!names.contains(token.group(1))) {
                throw invalid("named capturing group <" + token.group(1) + "> does not exist");
            }
            out.append('\\').append(names.indexOf(token.group(1)) + 1);
        } else if (take(REFERENCE)) {
            // Further digits belong to it while there is such a group.
            int group = Integer.parseInt(token.group(1));
            for (int digit;
                    hasMore()
                            && (digit = source.charAt(at) - '0') >= 0
                            && digit <= 9
                            && 10 * group + digit <= names.size();
                    at++) {
                group = 10 * group + digit;
            }
            out.append('\\').append(group);
        } else {
            return sees(QUANTIFIER) && source.charAt(at) == '{';
        }
        return true;
    }

    /** Takes one character, escape or class. */
    private void characters() throws JqError {
        int depth = 0;
        do {
            if (take(POSIX_CLASS)) {
                out.append("\\p{Is").append(token.group(1)).append('}');
            } else if (take(CLASS)) {
                depth++;
                out.append(token.group()).append(hasMore() && take(']') ? "\\]" : "");
            } else if (depth > 0 && take(']')) {
                depth--;
                out.append(']');
            } else if (take('^')) {
                out.append("\\^");
            } else if (take(CONTROL)) {
                out.append(literal(token.group(1).codePointAt(0) ^ 64));
            } else if (take(CHARACTER)) {
                if (token.group().equals("\\") || (depth == 0 && token.group().equals("{"))) {
                    throw invalid("an escape or a count is not finished");
                }
                out.append(token.group());
            }
        } while (depth > 0 && hasMore());
    }

    private void quantifier() {
        if (hasMore() && take(QUANTIFIER)) {
            parts++;
            out.append(extended ? BLANK.matcher(token.group()).replaceAll("") : token.group());
            out.append(hasMore() && take(MODE) ? token.group() : "").append(TICK);
        }
    }

    /** Skips any blanks and comments that are ignored here. */
    private boolean hasMore() {
        while (extended && sees(BLANK)) {
            at = token.end();
        }
        return at < source.length();
    }

    private boolean sees(Pattern pattern) {
        return token.usePattern(pattern).region(at, source.length()).lookingAt();
    }

    private boolean take(Pattern pattern) {
        boolean found = sees(pattern);
        at = found ? token.end() : at;
        return found;
    }

    private boolean take(char character) {
        boolean found = source.charAt(at) == character;
        at += found ? 1 : 0;
        return found;
    }

    private static String literal(int point) {
        return "\\x{" + Integer.toHexString(point) + "}";
    }
}

package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a jq 1.7 program for jackson-jq's parser, and keeps its line numbers.
 *
 * <p>That parser reads numbers as longs and doubles, so each is replaced by its index in a list. It demands an
 * {@code else}, lets {@code try} reach to the end of the pipe and a {@code def} only to the end of the next term, so an
 * {@code else} and parentheses are put in.
 */
final class SourceRewriter {
    private static final Pattern TOKEN = Pattern.compile("(?<blank>\\s++|#.*+)|(?<number>" + Numbers.UNSIGNED
            + ")|[.$@]?[A-Za-z_]\\w*+|//=?|[-+*/%=!<>|]=|\\.\\.|(?s:.)");
    private static final Pattern REST_OF_STRING = Pattern.compile("(?:[^\"\\\\]++|\\\\[^(])*+(?:\"|\\\\\\()");
    private static final Pattern ENDS_TERM = Pattern.compile("//=?|[-+*/%=!<>|]=?|[,:]|and|or|as");
    private static final Set<String> ENDS_PIPE = Set.of(")", "]", "}", ";", "then", "elif", "else", "end");

    private enum OpenConstruct {
        BRACKET,
        OBJECT,
        INTERPOLATION,
        IF,
        ELSE,
        LOOP,
        DEF,
        /** What follows a definition. This one and the next two end without a token of their own. */
        AFTER_DEF,
        TRY,
        CATCH
    }

    private final String source;
    private final StringBuilder text = new StringBuilder();
    private final List<JsonNode> numbers = new ArrayList<>();
    private final Map<String, Integer> firstLines = new HashMap<>();
    private final Deque<OpenConstruct> open = new ArrayDeque<>();
    private String previous = "";
    private int at;
    private int line = 1;

    SourceRewriter(String source) {
        this.source = source;
        Matcher token = TOKEN.matcher(source);
        while (token.region(at, source.length()).lookingAt()) {
            advance(token);
            if (token.group("blank") != null) {
                text.append(' ').append(token.group().replaceAll("[^\n]", ""));
                continue;
            }
            if (token.group("number") != null) {
                number(token.group());
            } else {
                take(token.group());
            }
            firstLines.putIfAbsent(token.group(), line);
            previous = token.group();
        }
        close(OpenConstruct.AFTER_DEF, OpenConstruct.TRY, OpenConstruct.CATCH);
    }

    String text() {
        return text + " ";
    }

    JsonNode number(int index) {
        return numbers.get(index);
    }

    /** Returns an error at the line where a name first appears. */
    BrokenProgramException refuse(String name, String fault) {
        return new BrokenProgramException(firstLines.getOrDefault(name, 1), fault);
    }

    private void number(String digits) {
        JsonNode number = Numbers.parse(digits);
        if (Numbers.isOversized(number)) {
            throw new BrokenProgramException(line, Numbers.tooLong().getMessage());
        }
        text.append(' ').append(numbers.size()).append(' ');
        numbers.add(number);
    }

    private void take(String token) {
        boolean beginsMember = open.peek() == OpenConstruct.OBJECT && (previous.equals("{") || previous.equals(","));
        if (beginsMember && Character.isLetter(token.charAt(0))) {
            text.append(token);
            return;
        }
        if (beginsMember && previous.equals(",") && token.equals("}")) {
            text.deleteCharAt(text.lastIndexOf(","));
        }
        if (ENDS_PIPE.contains(token)) {
            close(OpenConstruct.AFTER_DEF, OpenConstruct.TRY, OpenConstruct.CATCH);
        } else if (ENDS_TERM.matcher(token).matches() && !previous.equals("try") && !previous.equals("catch")) {
            close(OpenConstruct.TRY, OpenConstruct.CATCH);
        }
        text.append(respell(token));
    }

    private String respell(String token) {
        switch (token) {
            case "(", "[" -> open.push(OpenConstruct.BRACKET);
            case "{" -> open.push(OpenConstruct.OBJECT);
            case "]", "}" -> open.poll();
            case "def" -> open.push(OpenConstruct.DEF);
            case "reduce", "foreach" -> open.push(OpenConstruct.LOOP);
            case "as" -> leave(OpenConstruct.LOOP);
            case "else" -> turn(OpenConstruct.IF, OpenConstruct.ELSE);
            case "catch" -> {
                close(OpenConstruct.CATCH);
                turn(OpenConstruct.TRY, OpenConstruct.CATCH);
            }
            case "if", "try" -> {
                open.push(token.equals("if") ? OpenConstruct.IF : OpenConstruct.TRY);
                return "(" + token;
            }
            default -> {
                return respellEnding(token);
            }
        }
        return token;
    }

    private String respellEnding(String token) {
        return switch (token) {
            case "end" -> leave(OpenConstruct.IF) ? " else . end)" : leave(OpenConstruct.ELSE) ? "end)" : token;
            case ";" -> turn(OpenConstruct.DEF, OpenConstruct.AFTER_DEF) ? ";(" : token;
            case ".." -> "(..)";
            case "\"" -> token + restOfString();
            case ")" -> open.poll() == OpenConstruct.INTERPOLATION ? token + restOfString() : token;
            case "." -> source.startsWith("[", at) && previous.matches("[.$]\\w+|]") ? "" : token;
            default -> token;
        };
    }

    private String restOfString() {
        Matcher rest = REST_OF_STRING.matcher(source).region(at, source.length());
        if (!rest.lookingAt()) {
            throw new BrokenProgramException(line, "a string is not closed; add the missing \"");
        }
        advance(rest);
        if (rest.group().endsWith("(")) {
            open.push(OpenConstruct.INTERPOLATION);
        }
        return rest.group();
    }

    private void advance(Matcher read) {
        at = read.end();
        line += (int) read.group().chars().filter(c -> c == '\n').count();
    }

    private void close(OpenConstruct... kinds) {
        while (Arrays.asList(kinds).contains(open.peek())) {
            open.pop();
            text.append(')');
        }
    }

    private boolean leave(OpenConstruct kind) {
        return open.peek() == kind && open.pop() == kind;
    }

    private boolean turn(OpenConstruct from, OpenConstruct to) {
        return leave(from) && open.offerFirst(to);
    }
}

package dev.millrace.internal.sql;

import dev.millrace.internal.sql.Token.TokenType;
import dev.millrace.spi.query.QueryErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits SQL text into tokens, in one pass, and drops its comments. */
final class Lexer {
    private static final int CHARACTERS = 100_000;
    private static final Pattern NUMBER = Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
    private static final List<String> LONG_SYMBOLS = List.of("<=", ">=", "<>", "!=", "||", "::");

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();
    private int position;
    private int parentheses;

    // Lines have been counted up to here.
    private int counted;
    private int line = 1;
    private int lineStart;

    private Lexer(String sql) {
        this.sql = sql;
    }

    /** Returns the tokens, followed by one of type {@code END}. */
    static List<Token> tokens(String sql) {
        if (sql.length() > CHARACTERS) {
            throw QueryErrors.invalid("the SQL is over 100,000 characters long; pass long values as ? parameters");
        }
        var lexer = new Lexer(sql);
        while (lexer.position < sql.length()) {
            lexer.step();
        }
        lexer.add(TokenType.END, "", sql.length());
        return lexer.tokens;
    }

    private void step() {
        int start = position;
        char first = sql.charAt(start);
        if (Character.isWhitespace(first) || Character.isSpaceChar(first)) {
            position++;
        } else if (sql.startsWith("--", start)) {
            while (position < sql.length() && peek(0) != '\n' && peek(0) != '\r') {
                position++;
            }
        } else if (sql.startsWith("/*", start)) {
            position = closing("*/", start + 2, start) + 2;
        } else if (first == '\'') {
            add(TokenType.STRING, quoted(), start);
        } else if (beginsName(start)) {
            name();
        } else {
            numberOrSymbol();
        }
    }

    private void numberOrSymbol() {
        int start = position;
        if ("0123456789.".indexOf(peek(0)) >= 0) {
            Matcher number = NUMBER.matcher(sql).region(start, sql.length());
            if (number.lookingAt()) {
                position = number.end();
                add(TokenType.NUMBER, number.group(), start);
                if (peek(0) == '_' || Character.isLetter(peek(0))) {
                    throw tokens.get(tokens.size() - 1).mistake("write it with digits alone, and put a space after it");
                }
                return;
            }
        }
        position = sql.offsetByCodePoints(start, 1);
        for (String symbol : LONG_SYMBOLS) {
            if (sql.startsWith(symbol, start)) {
                position++;
            }
        }
        parentheses += sql.charAt(start) == '(' ? 1 : sql.charAt(start) == ')' ? -1 : 0;
        add(TokenType.SYMBOL, sql.substring(start, position), start);
    }

    private void add(TokenType type, String text, int start) {
        tokens.add(token(type, text, start));
    }

    private Token token(TokenType type, String text, int start) {
        for (; counted < start; counted++) {
            if (sql.charAt(counted) == '\n') {
                line++;
                lineStart = counted + 1;
            }
        }
        return new Token(type, text, start, position, line, start - lineStart + 1);
    }

    /** The name of a view may hold a hyphen, which anywhere else subtracts. */
    private boolean isAtSource() {
        return parentheses == 0
                && (isBehind(1, "JOIN")
                        || (isBehind(1, "FROM")
                                && !(isBehind(2, "DISTINCT") && (isBehind(3, "IS") || isBehind(3, "NOT")))));
    }

    private boolean isBehind(int back, String keyword) {
        return tokens.size() >= back && tokens.get(tokens.size() - back).is(keyword);
    }

    private void name() {
        int start = position;
        var name = new StringBuilder(pathStep());
        while (peek(0) == '.' && (beginsName(position + 1) || Character.isDigit(peek(1)))) {
            position++;
            name.append('.').append(pathStep());
        }
        boolean plain = name.length() == position - start && name.indexOf(".") < 0;
        add(plain ? TokenType.WORD : TokenType.NAME, name.toString(), start);
    }

    private String pathStep() {
        if (peek(0) == '"' || peek(0) == '`') {
            return quoted();
        }
        int start = position;
        boolean source = isAtSource();
        while (position < sql.length()) {
            int point = sql.codePointAt(position);
            boolean hyphen = source && point == '-' && peek(1) != '-';
            if (!hyphen && point != '$' && !Character.isUnicodeIdentifierPart(point)) {
                break;
            }
            position += Character.charCount(point);
        }
        return sql.substring(start, position);
    }

    /** Reads up to the closing quote. Inside, a doubled quote stands for one. */
    private String quoted() {
        int start = position;
        String quote = sql.substring(start, start + 1);
        do {
            position = closing(quote, position + 1, start) + 1;
        } while (sql.startsWith(quote, position));
        return sql.substring(start + 1, position - 1).replace(quote + quote, quote);
    }

    private int closing(String mark, int from, int opened) {
        int found = sql.indexOf(mark, from);
        if (found < 0) {
            throw QueryErrors.invalid("what opens at "
                    + token(TokenType.END, "", opened).place() + " is never closed; end it with " + mark);
        }
        return found;
    }

    private boolean beginsName(int at) {
        return at < sql.length()
                && ("\"`_$".indexOf(sql.charAt(at)) >= 0 || Character.isUnicodeIdentifierStart(sql.codePointAt(at)));
    }

    private char peek(int ahead) {
        return position + ahead < sql.length() ? sql.charAt(position + ahead) : ' ';
    }
}

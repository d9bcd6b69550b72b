package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.query.QueryErrors;
import java.util.Locale;
import java.util.Set;

/**
 * One piece of SQL text.
 *
 * @param text without its quotes
 * @param offset where it begins in the whole text
 * @param end where it ends there
 * @param line counted from 1
 * @param column counted from 1
 */
public record Token(TokenType type, String text, int offset, int end, int line, int column) {
    /** Words that begin SQL which is well formed, but not supported. */
    private static final Set<String> UNSUPPORTED = words(
            "ALTER ANALYZE CALL COLLATE COPY CREATE CROSS DELETE DROP EXCEPT FOR FULL GRANT INSERT"
                    + " INTERSECT INTO ISNULL LATERAL MERGE NATURAL NOTNULL OVER RIGHT SELECT SIMILAR TOP TRUNCATE UNION UNIQUE UPDATE USING WINDOW WITH");

    enum TokenType {
        /** A keyword or a name; only its position tells which. */
        WORD,
        /** Never a keyword, because it has quotes or is a path. */
        NAME,
        STRING,
        NUMBER,
        SYMBOL,
        END
    }

    static Set<String> words(String spaced) {
        return Set.of(spaced.split(" "));
    }

    /** Returns whether this is the given keyword or symbol. */
    boolean is(String keyword) {
        return (type == TokenType.WORD || type == TokenType.SYMBOL) && text.equalsIgnoreCase(keyword);
    }

    boolean isAmong(Set<String> keywords) {
        return keywords.contains(keyword());
    }

    boolean isName() {
        return type == TokenType.WORD || type == TokenType.NAME;
    }

    boolean isUnsupported() {
        return isAmong(UNSUPPORTED);
    }

    /** Returns a word in upper case or a symbol; for any other token, the empty string. */
    String keyword() {
        return type == TokenType.WORD || type == TokenType.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }

    /** Says which token this is, for a message. A literal may be someone's data, so it is not repeated. */
    public String describe() {
        String what = switch (type) {
            case WORD, NAME, SYMBOL -> QueryErrors.quote(text);
            case STRING -> "the string";
            case NUMBER -> "the number";
            case END -> "the end";
        };
        return what + " at " + place();
    }

    String place() {
        return (line > 1 ? "line " + line + ", " : "") + "character " + column;
    }

    /** Returns the error for finding this token where something else is needed. */
    MillraceException unexpected(String needed) {
        if (type == TokenType.END) {
            return QueryErrors.invalid("the SQL ends too soon; add " + needed);
        }
        return isUnsupported() ? QueryErrors.unsupported(describe()) : mistake("put " + needed + " there");
    }

    MillraceException mistake(String cure) {
        return QueryErrors.invalid("syntax error near " + describe() + "; " + cure);
    }
}

package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.query.QueryErrors;
import java.util.Locale;

/**
 * One piece of SQL text.
 *
 * @param text without its quotes
 * @param offset where it begins in the whole text
 */
public record Token(TokenType type, String text, int offset) {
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

    /** Returns whether this is the given keyword or symbol. */
    boolean is(String keyword) {
        return (type == TokenType.WORD || type == TokenType.SYMBOL) && text.equalsIgnoreCase(keyword);
    }

    /** Returns a word in upper case or a symbol; for any other token, the empty string. */
    String keyword() {
        return type == TokenType.WORD || type == TokenType.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }

    /** Returns the name that this is, and refuses any other token. */
    String name() {
        if (type != TokenType.WORD && type != TokenType.NAME) {
            throw unexpected();
        }
        return text;
    }

    /** Says which token this is, for a message. A literal may be someone's data, so it is not repeated. */
    String describe() {
        String what = switch (type) {
            case WORD, NAME, SYMBOL -> QueryErrors.quote(text);
            case STRING -> "the string";
            case NUMBER -> "the number";
            case END -> "the end";
        };
        return what + " at character " + (offset + 1);
    }

    MillraceException unexpected() {
        return type == TokenType.END
                ? QueryErrors.invalid("the SQL ends too soon; complete it")
                : QueryErrors.unsupported(describe());
    }
}

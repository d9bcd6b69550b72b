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
record Token(Kind kind, String text, int offset) {
    enum Kind {
        /** A keyword or a name; only its place tells which. */
        WORD,
        /** A name for certain: it has quotes or is a path. */
        NAME,
        TEXT,
        NUMBER,
        SYMBOL,
        END
    }

    /** Returns whether this is the given keyword or symbol. */
    boolean is(String spelling) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(spelling);
    }

    /** Returns a word in capitals or a symbol; for any other token, the empty text. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }

    /** Says which token this is, for a message. A literal may be someone's data, so it is not repeated. */
    String describe() {
        String what = switch (kind) {
            case WORD, NAME, SYMBOL -> QueryErrors.quote(text);
            case TEXT -> "the text";
            case NUMBER -> "the number";
            case END -> "the end";
        };
        return what + " at character " + (offset + 1);
    }

    MillraceException unexpected() {
        return kind == Kind.END
                ? QueryErrors.invalid("the SQL ends too soon; complete it")
                : QueryErrors.unsupported(describe());
    }
}

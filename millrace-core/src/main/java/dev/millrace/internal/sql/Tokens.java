package dev.millrace.internal.sql;

import dev.millrace.spi.query.QueryErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A parser's place in the tokens. It holds the text to the limits on length and nesting, which bound all recursion. */
final class Tokens {
    private static final int MAX_WORDS = 2_000;
    private static final int MAX_DEPTH = 32;

    private final String sql;
    private final List<Token> tokens;
    private int next;
    private int words;
    private int depth;

    Tokens(String sql) {
        this.sql = sql;
        this.tokens = Lexer.tokens(sql);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    Token take() {
        if (++words > MAX_WORDS || depth > MAX_DEPTH) {
            throw QueryErrors.invalid("the SQL has over 2,000 words and symbols, or is nested over " + MAX_DEPTH
                    + " deep; simplify it, for example with IN");
        }
        return takeUncounted();
    }

    Token takeUncounted() {
        Token token = peek(0);
        next++;
        return token;
    }

    Token expect(String keyword) {
        if (!peek(0).is(keyword)) {
            throw peek(0).unexpected(Character.isLetter(keyword.charAt(0)) ? keyword : '"' + keyword + '"');
        }
        return take();
    }

    boolean skip(String keyword) {
        boolean found = peek(0).is(keyword);
        if (found) {
            take();
        }
        return found;
    }

    /** @param needed says what it names, for a message */
    String name(String needed) {
        if (!peek(0).isName()) {
            throw peek(0).unexpected(needed);
        }
        return take().text();
    }

    <T> T nested(Supplier<T> content) {
        depth++;
        T parsed = content.get();
        depth--;
        return parsed;
    }

    <T> T parenthesized(Supplier<T> content) {
        return nested(() -> {
            expect("(");
            T parsed = content.get();
            expect(")");
            return parsed;
        });
    }

    <T> List<T> separated(String separator, Supplier<T> item) {
        var items = new ArrayList<T>();
        do {
            items.add(item.get());
        } while (skip(separator));
        return items;
    }

    /** Returns the text from a token up to the last that was taken. */
    String textFrom(Token first) {
        return sql.substring(first.offset(), peek(-1).end());
    }
}

package dev.millrace.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reduces SQL text to its shape: supported keywords and symbols, with a numbered mark for each name and value.
 *
 * <p>So the parser never sees users' words, and none of the hundreds that it reserves is lost as a field's name: a word
 * is a name where an operand belongs, and a keyword elsewhere. It sees no construct of its many dialects either, as any
 * other word or symbol is refused here by name. And all statements of one shape share one parsed tree.
 */
final class Masker {
    private static final int PARTS = 2_000;
    private static final int DEPTH = 32;
    private static final int LIST_VALUES = 10_000;

    private static final Set<String> BEFORE_OPERAND = Set.of(
            "=", "<>", "!=", "<", "<=", ">", ">=", ",", "AND", "OR", "BETWEEN", "LIKE", "ESCAPE", "AS", "FROM", "WHERE",
            "BY", "LIMIT");
    private static final Set<String> BEFORE_KEYWORD = Set.of("NOT", "GROUP", "ORDER", "ASC", "DESC");
    private static final Set<String> AFTER_ALIAS = Set.of(",", "FROM", "WHERE", "GROUP", "ORDER", "LIMIT", ";");
    private static final Set<String> FUNCTIONS = Set.of("COUNT", "SUM", "AVG", "MIN", "MAX");

    /** Words that would pass for a name or an alias where they begin something else. */
    private static final Set<String> CONSTRUCTS = Set.of(
            "ALL",
            "CASE",
            "DISTINCT",
            "EXCEPT",
            "FETCH",
            "FOR",
            "HAVING",
            "INTERSECT",
            "INTERVAL",
            "INTO",
            "ISNULL",
            "JOIN",
            "NOTNULL",
            "OFFSET",
            "OVER",
            "SELECT",
            "TOP",
            "UNION",
            "UNIQUE",
            "WITH");

    private final List<Token> tokens;
    private final Literals literals;
    private final List<Shape.Part> parts = new ArrayList<>();
    private int next;
    private int depth;
    private boolean operandIsDue = true;
    private boolean aliasesAreAllowed;

    private Masker(String sql, List<@Nullable Object> parameters) {
        this.tokens = Lexer.tokens(sql);
        this.literals = new Literals(parameters);
    }

    static Shape condition(String sql, List<@Nullable Object> parameters) {
        return new Masker(sql, parameters).finish(false);
    }

    static Shape statement(String sql, List<@Nullable Object> parameters) {
        var masker = new Masker(sql, parameters);
        boolean explain = masker.skip("EXPLAIN");
        masker.keep(masker.expect("SELECT"), true);
        masker.aliasesAreAllowed = true;
        return masker.finish(explain);
    }

    private Shape finish(boolean explain) {
        while (peek().kind() != Token.Kind.END && !skip(";")) {
            if (operandIsDue) {
                operand(take());
            } else {
                connective(take());
            }
            if (parts.size() > PARTS || depth > DEPTH) {
                throw Refusals.invalid("the SQL has over 2,000 words and symbols, or is nested over " + DEPTH
                        + " deep; simplify it, for example with IN");
            }
        }
        if (peek().kind() != Token.Kind.END) {
            throw Refusals.unsupported("a second statement, " + peek().describe() + ",");
        }
        if (operandIsDue || depth > 0) {
            throw peek().unexpected();
        }
        literals.checkAllTaken();
        return new Shape(parts, peek(), explain);
    }

    private void operand(Token token) {
        Token literal = untyped(token);
        if (Literals.isLiteral(literal)) {
            value(literal, literals.read(literal));
        } else if (token.is("(")) {
            depth++;
            keep(token, true);
        } else if (token.is("NOT") || token.is("*")) {
            keep(token, token.is("NOT"));
        } else if (token.kind() == Token.Kind.SYMBOL) {
            throw token.unexpected();
        } else if (peek().is("(")) {
            if (!FUNCTIONS.contains(token.keyword())) {
                throw token.unexpected();
            }
            keep(token, true);
        } else if (CONSTRUCTS.contains(token.keyword()) && !followsOperand(peek())) {
            throw token.unexpected();
        } else {
            name(token);
        }
    }

    private void connective(Token token) {
        String keyword = token.keyword();
        if (BEFORE_OPERAND.contains(keyword) || BEFORE_KEYWORD.contains(keyword)) {
            aliasesAreAllowed &= !token.is("WHERE") && !token.is("BY") && !token.is("LIMIT");
            keep(token, BEFORE_OPERAND.contains(keyword));
        } else if (token.is(")") && depth > 0) {
            depth--;
            keep(token, false);
        } else if (token.is("IN")) {
            list(token);
        } else if (token.is("IS")) {
            keep(token, false);
            if (peek().is("NOT")) {
                keep(take(), false);
            }
            keep(peek().is("TRUE") || peek().is("FALSE") ? take() : expect("NULL"), false);
        } else if (isAlias(token)) {
            name(token);
        } else {
            throw token.unexpected();
        }
    }

    /** A whole list becomes one value, so its length is nothing to the parser. */
    private void list(Token in) {
        keep(in, true);
        keep(expect("("), true);
        Token first = peek();
        var values = new ArrayList<@Nullable Object>();
        do {
            Token token = untyped(take());
            if (!Literals.isLiteral(token)) {
                throw token.unexpected();
            }
            Object value = literals.read(token);
            values.addAll(value instanceof List<?> several ? several : Collections.singletonList(value));
            if (values.size() > LIST_VALUES) {
                throw Refusals.invalid("IN has over 10,000 values; ask for them in several queries");
            }
        } while (skip(","));
        value(first, values);
        keep(expect(")"), false);
    }

    /** Passes over the type in {@code DATE '2020-01-31'}: the field's own type says how a text is read. */
    private Token untyped(Token token) {
        return peek().kind() == Token.Kind.TEXT && (token.is("DATE") || token.is("TIMESTAMP")) ? take() : token;
    }

    private boolean isAlias(Token token) {
        return aliasesAreAllowed
                && (token.kind() == Token.Kind.NAME || token.kind() == Token.Kind.WORD)
                && !CONSTRUCTS.contains(token.keyword())
                && (peek().kind() == Token.Kind.END || AFTER_ALIAS.contains(peek().keyword()));
    }

    private static boolean followsOperand(Token token) {
        return BEFORE_OPERAND.contains(token.keyword())
                || BEFORE_KEYWORD.contains(token.keyword())
                || token.kind() == Token.Kind.END
                || List.of(")", ";", "IN", "IS").contains(token.keyword());
    }

    private void keep(Token token, boolean operandFollows) {
        parts.add(new Shape.Part(token.keyword(), token, null));
        operandIsDue = operandFollows;
    }

    private void name(Token token) {
        parts.add(new Shape.Part(Shape.NAME_MARK + parts.size(), token, null));
        operandIsDue = false;
    }

    private void value(Token token, @Nullable Object value) {
        // After ESCAPE the parser takes anything but a quoted text for the start of a whole condition.
        String quote = !parts.isEmpty() && parts.get(parts.size() - 1).mask().equals("ESCAPE") ? "'" : "";
        parts.add(new Shape.Part(quote + parts.size() + quote, token, value));
        operandIsDue = false;
    }

    private Token peek() {
        return tokens.get(next);
    }

    private Token take() {
        return peek().kind() == Token.Kind.END ? peek() : tokens.get(next++);
    }

    private Token expect(String spelling) {
        if (!peek().is(spelling)) {
            throw peek().unexpected();
        }
        return take();
    }

    private boolean skip(String spelling) {
        boolean found = peek().is(spelling);
        next += found ? 1 : 0;
        return found;
    }
}

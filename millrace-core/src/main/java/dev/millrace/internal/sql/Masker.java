package dev.millrace.internal.sql;

import dev.millrace.spi.query.QueryErrors;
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
public final class Masker {
    private static final int PARTS = 2_000;
    private static final int DEPTH = 32;
    private static final int LIST_VALUES = 10_000;

    private static final Set<String> BEFORE_OPERAND =
            words("= <> != < <= > >= , AND OR BETWEEN LIKE ESCAPE FROM WHERE LIMIT");
    private static final Set<String> AFTER_OPERAND = words(") ; NOT IN IS AS GROUP ORDER ASC DESC");
    private static final Set<String> AFTER_ALIAS = words(", ; FROM WHERE GROUP ORDER LIMIT");
    private static final Set<String> FUNCTIONS = words("COUNT SUM AVG MIN MAX");

    /** Words that would pass for a name or an alias where they begin something else. */
    private static final Set<String> CONSTRUCTS =
            words("ALL CASE DISTINCT EXCEPT FETCH FOR HAVING INTERSECT INTERVAL INTO"
                    + " ISNULL JOIN NOTNULL OFFSET OVER SELECT TOP UNION UNIQUE WITH");

    private final List<Token> tokens;
    private final Literals literals;
    private final List<Shape.Part> parts = new ArrayList<>();
    private int next;
    private int depth;
    private boolean operandIsDue = true;
    private Clause clause = Clause.CONDITION;

    private Masker(String sql, List<@Nullable Object> parameters) {
        this.tokens = Lexer.tokens(sql);
        this.literals = new Literals(parameters);
    }

    static Shape condition(String sql, List<@Nullable Object> parameters) {
        return new Masker(sql, parameters).finish(false);
    }

    public static Shape statement(String sql, List<@Nullable Object> parameters) {
        var masker = new Masker(sql, parameters);
        boolean explain = masker.skip("EXPLAIN");
        masker.keep(masker.expect("SELECT"), true);
        masker.clause = Clause.SELECT;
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
                throw QueryErrors.invalid("the SQL has over 2,000 words and symbols, or is nested over " + DEPTH
                        + " deep; simplify it, for example with IN");
            }
        }
        if (peek().kind() != Token.Kind.END) {
            throw QueryErrors.unsupported("a second statement, " + peek().describe() + ",");
        }
        if (operandIsDue || depth > 0) {
            throw peek().unexpected();
        }
        literals.checkAllTaken();
        return new Shape(parts, peek(), explain);
    }

    private void operand(Token token) {
        if (token.is("(")) {
            depth++;
            keep(token, true);
        } else if (token.is("NOT")) {
            keep(token, true);
        } else if (FUNCTIONS.contains(token.keyword()) && peek().is("(")) {
            keep(token, true);
            keep(take(), true);
            atom(take());
            keep(expect(")"), false);
        } else {
            atom(token);
        }
    }

    private void atom(Token token) {
        if (isLiteral(token)) {
            value(token, literal(token));
        } else if (token.is("*")) {
            keep(token, false);
        } else if (peek().is("(") || (CONSTRUCTS.contains(token.keyword()) && !followsOperand(peek()))) {
            throw token.unexpected();
        } else {
            name(token);
        }
    }

    private void connective(Token token) {
        clause = clause.at(token);
        switch (token.keyword()) {
            case "NOT", "ASC", "DESC" -> keep(token, false);
            case "IN" -> list(token);
            case "AS" -> {
                keep(token, true);
                name(take());
            }
            case "GROUP", "ORDER" -> {
                keep(token, true);
                keep(expect("BY"), true);
            }
            case "IS" -> {
                keep(token, false);
                if (peek().is("NOT")) {
                    keep(take(), false);
                }
                keep((peek().is("TRUE") || peek().is("FALSE")) ? take() : expect("NULL"), false);
            }
            default -> {
                if (BEFORE_OPERAND.contains(token.keyword())) {
                    keep(token, true);
                } else if (token.is(")") && depth-- > 0) {
                    keep(token, false);
                } else if (isAlias(token)) {
                    name(token);
                } else {
                    // Of "v a LEFT JOIN w", the word to name is JOIN.
                    throw tokens.stream()
                            .filter(any -> clause == Clause.FROM && any.is("JOIN"))
                            .findFirst()
                            .orElse(token)
                            .unexpected();
                }
            }
        }
    }

    /** A whole list becomes one value, so its length is nothing to the parser. */
    private void list(Token in) {
        keep(in, true);
        keep(expect("("), true);
        Token first = peek();
        var values = new ArrayList<@Nullable Object>();
        do {
            Token token = take();
            if (!isLiteral(token)) {
                throw token.unexpected();
            }
            Object value = literal(token);
            values.addAll(value instanceof List<?> several ? several : Collections.singletonList(value));
            if (values.size() > LIST_VALUES) {
                throw QueryErrors.invalid("IN has over 10,000 values; ask for them in several queries");
            }
        } while (skip(","));
        value(first, values);
        keep(expect(")"), false);
    }

    private boolean isLiteral(Token token) {
        return Literals.isLiteral(token) || beginsTime(token);
    }

    private @Nullable Object literal(Token token) {
        return beginsTime(token) ? TimeLiteral.of(take()) : literals.read(token);
    }

    private boolean beginsTime(Token token) {
        return peek().kind() == Token.Kind.TEXT && (token.is("DATE") || token.is("TIMESTAMP"));
    }

    private boolean isAlias(Token token) {
        return clause.takesAliases()
                && !CONSTRUCTS.contains(token.keyword())
                && (peek().kind() == Token.Kind.END
                        || AFTER_ALIAS.contains(peek().keyword())
                        || CONSTRUCTS.contains(peek().keyword()));
    }

    private static boolean followsOperand(Token token) {
        return token.kind() == Token.Kind.END
                || BEFORE_OPERAND.contains(token.keyword())
                || AFTER_OPERAND.contains(token.keyword());
    }

    private static Set<String> words(String spaced) {
        return Set.of(spaced.split(" "));
    }

    private void keep(Token token, boolean operandFollows) {
        parts.add(new Shape.Part(token.keyword(), token, null));
        operandIsDue = operandFollows;
    }

    private void name(Token token) {
        if (token.kind() != Token.Kind.NAME && token.kind() != Token.Kind.WORD) {
            throw token.unexpected();
        }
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

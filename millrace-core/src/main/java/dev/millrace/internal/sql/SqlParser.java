package dev.millrace.internal.sql;

import static dev.millrace.internal.sql.Token.words;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.internal.sql.Expression.Asterisk;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.SelectSyntax.OrderItem;
import dev.millrace.internal.sql.SelectSyntax.SelectItem;
import dev.millrace.internal.sql.SelectSyntax.Source;
import dev.millrace.internal.sql.SelectSyntax.Written;
import dev.millrace.internal.sql.Token.TokenType;
import dev.millrace.spi.query.QueryErrors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a statement or a condition. An error points at the first token that cannot be what was meant. */
public final class SqlParser {
    private static final int MAX_JOINS = 8;
    private static final Set<String> AFTER_SOURCE =
            words("; , JOIN INNER LEFT ON WHERE GROUP HAVING ORDER LIMIT OFFSET FETCH");
    private static final List<String> CLAUSES = List.of("WHERE", "GROUP BY", "HAVING", "ORDER BY", "LIMIT", "OFFSET");
    private static final Set<String> ROWS = words("ROW ROWS");

    private final Tokens tokens;
    private final Literals literals;
    private final ExpressionParser expressions;

    /** The first of the {@link #CLAUSES} that may still come. */
    private int nextClause;

    private SqlParser(String sql, List<@Nullable Object> parameters) {
        this.tokens = new Tokens(sql);
        this.literals = new Literals(parameters);
        this.expressions = new ExpressionParser(tokens, literals);
    }

    /** Parses a statement, or throws {@code invalid_query} naming what is wrong or not supported. */
    public static SelectSyntax select(String sql, List<@Nullable Object> parameters) {
        var parser = new SqlParser(sql, parameters);
        SelectSyntax select = parser.select();
        parser.finish(parser.whatMayFollow());
        return select;
    }

    static Expression condition(String sql, List<@Nullable Object> parameters) {
        var parser = new SqlParser(sql, parameters);
        Expression condition = parser.expressions.expression();
        parser.finish("an operator, AND or OR before it, or end the condition");
        return condition;
    }

    private void finish(String needed) {
        boolean isEnded = tokens.peek(0).is(";");
        Token rest = tokens.peek(isEnded ? 1 : 0);
        if (rest.type() != TokenType.END) {
            throw isEnded
                    ? QueryErrors.unsupported("a second statement, " + rest.describe() + ",")
                    : rest.unexpected(needed);
        }
        literals.checkAllTaken();
    }

    private String whatMayFollow() {
        var allowed = new ArrayList<String>();
        if (nextClause == 0) {
            allowed.add("JOIN");
        }
        if (nextClause == 1 || nextClause == 3) {
            allowed.addAll(List.of("AND", "OR"));
        }
        if (nextClause == 2 || nextClause == 4) {
            allowed.add("a comma");
        }
        allowed.addAll(CLAUSES.subList(nextClause, CLAUSES.size()));
        return (allowed.isEmpty() ? "" : String.join(", ", allowed) + " or ") + "the end of the statement";
    }

    private SelectSyntax select() {
        boolean explain = tokens.peek(0).is("EXPLAIN");
        if (explain) {
            tokens.takeUncounted();
        }
        tokens.expect("SELECT");
        boolean isDistinct = expressions.skipDistinct();
        if (isDistinct && tokens.peek(0).is("ON") && tokens.peek(1).is("(")) {
            throw QueryErrors.unsupported("DISTINCT ON");
        }
        List<SelectItem> items = tokens.separated(",", this::selectItem);
        if (!tokens.skip("FROM")) {
            throw afterItems(tokens.peek(0));
        }
        List<Source> sources = sources();
        Expression where = clause("WHERE") ? expressions.expression() : null;
        List<Written> groupBy = clause("GROUP BY")
                ? tokens.separated(",", this::groupItems).stream()
                        .flatMap(List::stream)
                        .toList()
                : List.of();
        Expression having = clause("HAVING") ? expressions.expression() : null;
        List<OrderItem> orderBy = clause("ORDER BY") ? tokens.separated(",", this::orderItem) : List.of();
        Expression offset = offset();
        Expression limit = limit();
        return new SelectSyntax(
                explain,
                isDistinct,
                items,
                sources,
                where,
                groupBy,
                having,
                orderBy,
                limit,
                offset == null ? offset() : offset);
    }

    private boolean clause(String name) {
        if (!tokens.skip(name.replace(" BY", ""))) {
            return false;
        }
        if (name.endsWith(" BY")) {
            tokens.expect("BY");
        }
        nextClause = Math.max(nextClause, CLAUSES.indexOf(name) + 1);
        return true;
    }

    private SelectItem selectItem() {
        Token first = tokens.peek(0);
        boolean isQualified =
                first.isName() && tokens.peek(1).is(".") && tokens.peek(2).is("*");
        if (isQualified) {
            tokens.take();
            tokens.take();
        }
        if (tokens.peek(0).is("*")) {
            return new SelectItem(
                    new Written(new Asterisk(tokens.take(), isQualified ? first.text() : null), "*"), null);
        }
        return new SelectItem(written(), alias(words(", FROM"), List.of("FROM")));
    }

    private static MillraceException afterItems(Token token) {
        if (token.type() == TokenType.END || token.isAmong(AFTER_SOURCE)) {
            return QueryErrors.invalid(
                    "the statement names no view or collection; add FROM and a name before " + token.describe());
        }
        if (token.isUnsupported() || !(token.isName() || Literals.isLiteral(token))) {
            return token.unexpected("a comma or FROM");
        }
        return token.mistake(
                token.text().length() > 3 && Spelling.isNear(token.text(), "FROM") && token.isName()
                        ? "write FROM, or put a comma before it"
                        : "put a comma before it, or FROM");
    }

    /**
     * Without {@code AS}, a word is an alias if what follows it fits. If that does not fit, one of the two is the mistake: the word
     * itself if it begins a call or looks like a keyword, and otherwise the next.
     */
    private @Nullable String alias(Set<String> followers, List<String> keywords) {
        if (tokens.skip("AS")) {
            return tokens.name("a name");
        }
        Token word = tokens.peek(0);
        Token next = tokens.peek(1);
        boolean fits = next.isAmong(followers) || next.type() == TokenType.END;
        boolean isKeyword = word.isAmong(followers) && (!fits || !word.isAmong(words("LEFT INNER")) || next.is("JOIN"));
        boolean isSuspect = word.isUnsupported()
                || word.isAmong(AFTER_SOURCE)
                || !next.isName()
                || (word.text().length() > 3
                        && keywords.stream().anyMatch(keyword -> Spelling.isNear(word.text(), keyword)));
        if (next.is("JOIN") && !word.is("LEFT") && (word.is("OUTER") || Spelling.isSlip(word.keyword(), "LEFT"))) {
            throw word.mistake("write LEFT JOIN, or if it is an alias, put AS before it");
        }
        boolean isSyntax = word.isUnsupported() && (next.is("JOIN") || word.isAmong(words("ISNULL NOTNULL")));
        return word.isName() && !isKeyword && !isSyntax && (fits || !isSuspect)
                ? tokens.take().text()
                : null;
    }

    private List<Source> sources() {
        var sources = new ArrayList<>(List.of(source(false, false)));
        while (tokens.peek(0).isAmong(words("JOIN INNER LEFT"))) {
            boolean isLeft = tokens.skip("LEFT");
            tokens.skip(isLeft ? "OUTER" : "INNER");
            Token join = tokens.expect("JOIN");
            if (sources.size() > MAX_JOINS) {
                throw join.mistake("keep to " + MAX_JOINS + " joins");
            }
            sources.add(source(true, isLeft));
        }
        if (tokens.peek(0).is(",")) {
            throw tokens.peek(0).mistake("write JOIN other ON field = other.__key");
        }
        return sources;
    }

    private Source source(boolean isJoined, boolean isLeft) {
        if (tokens.peek(0).is("(") || (tokens.peek(0).isName() && tokens.peek(1).is("("))) {
            throw QueryErrors.unsupported(
                    tokens.peek(tokens.peek(0).is("(") ? 1 : 0).describe());
        }
        String name = tokens.name("the name of a view or collection");
        String qualifier = Objects.requireNonNullElse(
                alias(AFTER_SOURCE, List.of("WHERE", "GROUP", "ORDER", "LIMIT", "JOIN", "LEFT")), name);
        if (isJoined) {
            tokens.expect("ON");
        }
        return new Source(name, qualifier, isLeft, isJoined ? expressions.expression() : null);
    }

    /** {@code GROUP BY (a, b)} means {@code GROUP BY a, b}. */
    private List<Written> groupItems() {
        int depth = 0;
        for (int ahead = 0; tokens.peek(ahead).type() != TokenType.END; ahead++) {
            depth += tokens.peek(ahead).is("(") ? 1 : tokens.peek(ahead).is(")") ? -1 : 0;
            if (depth <= 0) {
                break;
            }
            if (depth == 1 && tokens.peek(ahead).is(",")) {
                return tokens.parenthesized(() -> tokens.separated(",", this::written));
            }
        }
        return List.of(written());
    }

    private OrderItem orderItem() {
        boolean parenthesized = tokens.peek(0).is("(");
        Written written = written();
        boolean descending = !tokens.skip("ASC") && tokens.skip("DESC");
        boolean nullsFirst = descending;
        if (tokens.skip("NULLS")) {
            nullsFirst = tokens.skip("FIRST");
            if (!nullsFirst && !tokens.skip("LAST")) {
                throw tokens.peek(0).unexpected("FIRST or LAST");
            }
        }
        return new OrderItem(written, parenthesized, descending, nullsFirst);
    }

    private @Nullable Expression limit() {
        if (tokens.skip("FETCH")) {
            Token first = tokens.peek(0).is("NEXT") ? tokens.take() : tokens.expect("FIRST");
            Expression count =
                    tokens.peek(0).isAmong(ROWS) ? new Literal(first, BigDecimal.ONE) : expressions.expression();
            tokens.expect(tokens.peek(0).is("ROW") ? "ROW" : "ROWS");
            tokens.expect("ONLY");
            return count;
        }
        Expression count = clause("LIMIT") && !tokens.skip("ALL") ? expressions.expression() : null;
        if (count != null && tokens.peek(0).is(",")) {
            throw tokens.peek(0).mistake("write LIMIT count OFFSET skipped");
        }
        return count;
    }

    private @Nullable Expression offset() {
        Expression count = clause("OFFSET") ? expressions.expression() : null;
        if (count != null && tokens.peek(0).isAmong(ROWS)) {
            tokens.take();
        }
        return count;
    }

    private Written written() {
        Token first = tokens.peek(0);
        return new Written(expressions.expression(), tokens.textFrom(first));
    }
}

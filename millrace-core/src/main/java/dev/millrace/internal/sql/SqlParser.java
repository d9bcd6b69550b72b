package dev.millrace.internal.sql;

import dev.millrace.internal.sql.Expression.Asterisk;
import dev.millrace.internal.sql.Expression.FunctionCall;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.Expression.Operation;
import dev.millrace.internal.sql.SelectSyntax.OrderItem;
import dev.millrace.internal.sql.SelectSyntax.SelectItem;
import dev.millrace.internal.sql.Token.TokenType;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.QueryErrors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses SQL by recursive descent, without backtracking. Only parentheses recurse, and their depth is limited.
 *
 * <p>Hardly any word is reserved, so that fields may be called {@code order} or {@code from}: a word is a name where an
 * operand belongs, and a keyword elsewhere.
 */
public final class SqlParser {
    private static final int MAX_WORDS = 2_000;
    private static final int MAX_DEPTH = 32;
    private static final int MAX_LIST_VALUES = 10_000;

    private static final Set<String> COMPARISONS = words("= <> != < <= > >=");
    private static final Set<String> FUNCTIONS = words("COUNT SUM AVG MIN MAX");
    private static final Set<String> AFTER_FROM = words("WHERE GROUP ORDER LIMIT ;");
    private static final Set<String> AFTER_OPERAND = words(", ) AND OR NOT IN IS BETWEEN LIKE ESCAPE AS FROM ASC DESC");

    /** Words that begin unsupported SQL, and would otherwise be taken for a name or an alias. */
    private static final Set<String> UNSUPPORTED = words("ALL CASE DISTINCT EXCEPT FETCH FOR HAVING INTERSECT INTERVAL"
            + " INTO ISNULL JOIN NOTNULL OFFSET OVER SELECT TOP UNION UNIQUE WITH");

    private final List<Token> tokens;
    private final Literals literals;
    private int next;
    private int words;
    private int depth;

    private SqlParser(String sql, List<@Nullable Object> parameters) {
        this.tokens = Lexer.tokens(sql);
        this.literals = new Literals(parameters);
    }

    /** Parses a statement, or throws {@code invalid_query} naming what is wrong or not supported. */
    public static SelectSyntax select(String sql, List<@Nullable Object> parameters) {
        var parser = new SqlParser(sql, parameters);
        return parser.finish(parser.select());
    }

    static Expression condition(String sql, List<@Nullable Object> parameters) {
        var parser = new SqlParser(sql, parameters);
        return parser.finish(parser.expression());
    }

    private <T> T finish(T tree) {
        Token rest = peek(peek(0).is(";") ? 1 : 0);
        if (rest.type() != TokenType.END) {
            throw peek(0).is(";")
                    ? QueryErrors.unsupported("a second statement, " + rest.describe() + ",")
                    : rest.unexpected();
        }
        literals.checkAllTaken();
        return tree;
    }

    private SelectSyntax select() {
        boolean explain = peek(0).is("EXPLAIN");
        next += explain ? 1 : 0;
        expect("SELECT");
        List<SelectItem> items = separated(",", () -> new SelectItem(expression(), alias()));
        if (endsFrom(peek(0))) {
            throw QueryErrors.invalid("the statement names no view or collection; add FROM and one name");
        }
        expect("FROM");
        Token first = peek(0);
        if (!(operand() instanceof Identifier source) || first.is("(")) {
            throw first.unexpected();
        }
        String qualifier = Objects.requireNonNullElse(alias(), source.name());
        refuseComma("a JOIN");
        if (!endsFrom(peek(0))) {
            // In "v a LEFT JOIN w", the word to name is JOIN.
            throw tokens.stream()
                    .filter(token -> token.is("JOIN"))
                    .findFirst()
                    .orElse(peek(0))
                    .unexpected();
        }
        Expression where = skip("WHERE") ? expression() : null;
        List<Expression> groupBy = byClause("GROUP", this::groupItems).stream()
                .flatMap(List::stream)
                .toList();
        List<OrderItem> orderBy = byClause("ORDER", this::orderItem);
        Expression limit = null;
        if (skip("LIMIT")) {
            limit = atom();
            refuseComma("an OFFSET");
        }
        return new SelectSyntax(explain, items, source.name(), qualifier, where, groupBy, orderBy, limit);
    }

    /** Without {@code AS}, a word is an alias only if the item can end after it. Any other word is refused by name. */
    private @Nullable String alias() {
        boolean implied = !endsOperand(peek(0))
                && !UNSUPPORTED.contains(peek(0).keyword())
                && (endsOperand(peek(1)) || UNSUPPORTED.contains(peek(1).keyword()));
        return implied || skip("AS") ? take().name() : null;
    }

    private <T> List<T> byClause(String keyword, Supplier<T> item) {
        if (!skip(keyword)) {
            return List.of();
        }
        expect("BY");
        return separated(",", item);
    }

    /** {@code GROUP BY (a, b)} means {@code GROUP BY a, b}. */
    private List<Expression> groupItems() {
        return peek(0).is("(") ? nested(() -> separated(",", this::expression)) : List.of(expression());
    }

    private OrderItem orderItem() {
        boolean parenthesized = peek(0).is("(");
        return new OrderItem(expression(), parenthesized, !skip("ASC") && skip("DESC"));
    }

    private Expression expression() {
        return chain("OR", () -> chain("AND", this::negation));
    }

    private Expression chain(String operator, Supplier<Expression> operand) {
        List<Expression> operands = separated(operator, operand);
        return operands.size() == 1
                ? operands.get(0)
                : new Operation(operands.get(0).start(), operator, operands);
    }

    /** A run of {@code NOT}s becomes one or two, which keeps the tree shallow. */
    private Expression negation() {
        Token start = peek(0);
        int count = 0;
        while (skip("NOT")) {
            count++;
        }
        return negatedIf(count > 0, start, negatedIf(count > 0 && count % 2 == 0, start, predicate()));
    }

    private Expression predicate() {
        Token start = peek(0);
        var operands = new ArrayList<>(List.of(operand()));
        boolean negated = skip("NOT");
        String operator = peek(0).keyword();
        if (skip("IN")) {
            operands.add(new Literal(peek(0), parenthesized(this::list)));
        } else if (skip("BETWEEN")) {
            operands.add(operand());
            expect("AND");
            operands.add(operand());
        } else if (skip("LIKE")) {
            operands.add(operand());
            operands.add(skip("ESCAPE") ? operand() : new Literal(start, LikePattern.ESCAPE));
        } else if (negated) {
            throw peek(0).unexpected();
        } else if (skip("IS")) {
            negated = skip("NOT");
            operator = "IS " + (peek(0).is("TRUE") || peek(0).is("FALSE") ? take() : expect("NULL")).keyword();
        } else if (COMPARISONS.contains(operator)) {
            take();
            operands.add(operand());
        } else {
            return operands.get(0);
        }
        return negatedIf(negated, start, new Operation(start, operator, operands));
    }

    /** The values of a list count as one word, since they have a limit of their own. */
    private List<@Nullable Object> list() {
        int wordsBefore = words;
        var values = new ArrayList<@Nullable Object>();
        do {
            words = wordsBefore;
            Expression element = atom();
            if (!(element instanceof Literal literal)) {
                throw element.start().unexpected();
            }
            values.addAll(literal.value() instanceof List<?> many ? many : Collections.singleton(literal.value()));
            if (values.size() > MAX_LIST_VALUES) {
                throw QueryErrors.invalid("IN has over 10,000 values; ask for them in several queries");
            }
        } while (skip(","));
        return values;
    }

    private Expression operand() {
        Token start = peek(0);
        if (start.is("NOT")) {
            throw start.unexpected();
        }
        if (FUNCTIONS.contains(start.keyword()) && peek(1).is("(")) {
            return new FunctionCall(start, take().keyword(), parenthesized(this::atom));
        }
        return start.is("(") ? nested(this::expression) : atom();
    }

    private Expression atom() {
        Token token = take();
        if ((token.is("DATE") || token.is("TIMESTAMP")) && peek(0).type() == TokenType.STRING) {
            return new Literal(token, Literals.time(tokens.get(next++)));
        }
        if (Literals.isLiteral(token)) {
            return new Literal(token, literals.read(token));
        }
        if (peek(0).is("(") || (UNSUPPORTED.contains(token.keyword()) && !endsOperand(peek(0)))) {
            throw token.unexpected();
        }
        return token.is("*") ? new Asterisk(token) : new Identifier(token, token.name());
    }

    private void refuseComma(String meaning) {
        if (peek(0).is(",")) {
            throw QueryErrors.unsupported(meaning + " by comma");
        }
    }

    private <T> T nested(Supplier<T> content) {
        depth++;
        T parsed = parenthesized(content);
        depth--;
        return parsed;
    }

    private <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T parsed = content.get();
        expect(")");
        return parsed;
    }

    private <T> List<T> separated(String separator, Supplier<T> item) {
        var items = new ArrayList<T>();
        do {
            items.add(item.get());
        } while (skip(separator));
        return items;
    }

    private Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    private Token take() {
        if (++words > MAX_WORDS || depth > MAX_DEPTH) {
            throw QueryErrors.invalid("the SQL has over 2,000 words and symbols, or is nested over " + MAX_DEPTH
                    + " deep; simplify it, for example with IN");
        }
        Token token = peek(0);
        next++;
        return token;
    }

    private Token expect(String keyword) {
        if (!peek(0).is(keyword)) {
            throw peek(0).unexpected();
        }
        return take();
    }

    private boolean skip(String keyword) {
        boolean found = peek(0).is(keyword);
        if (found) {
            take();
        }
        return found;
    }

    private static Expression negatedIf(boolean negated, Token start, Expression operand) {
        return negated ? new Operation(start, "NOT", List.of(operand)) : operand;
    }

    private static boolean endsFrom(Token token) {
        return token.type() == TokenType.END || AFTER_FROM.contains(token.keyword());
    }

    private static boolean endsOperand(Token token) {
        return endsFrom(token) || AFTER_OPERAND.contains(token.keyword()) || COMPARISONS.contains(token.keyword());
    }

    private static Set<String> words(String spaced) {
        return Set.of(spaced.split(" "));
    }
}

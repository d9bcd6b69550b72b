package dev.millrace.internal.sql;

import static dev.millrace.internal.sql.Token.words;

import dev.millrace.internal.sql.Expression.Asterisk;
import dev.millrace.internal.sql.Expression.FunctionCall;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.Expression.Operation;
import dev.millrace.internal.sql.Token.TokenType;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.QueryErrors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Parses expressions by recursive descent, without backtracking, with PostgreSQL's precedence.
 *
 * <p>Hardly any word is reserved, so that fields may be called {@code order} or {@code from}: a word is a name where an
 * operand belongs, and a keyword elsewhere.
 */
final class ExpressionParser {
    private static final int MAX_LIST_VALUES = 10_000;
    private static final int MAX_HEIGHT = 200;
    private static final String OPERAND = "a field or a value";

    private static final Set<String> COMPARISONS = words("= <> != < <= > >=");
    private static final Set<String> SUMS = words("+ -");
    private static final Set<String> PRODUCTS = words("* / %");
    private static final Set<String> AFTER_OPERAND =
            words("; , ) + - * / % || :: = <> != < <= > >= AND OR NOT IN IS BETWEEN LIKE ILIKE ESCAPE"
                    + " WHEN THEN ELSE END AS FROM JOIN INNER LEFT WHERE HAVING ASC DESC NULLS LIMIT OFFSET FETCH");

    /** Where one of these stands in an operand's place, and no operand ends after it, it is the mistake. */
    private static final Set<String> KEYWORDS =
            words("AND OR FROM WHERE GROUP HAVING ORDER LIMIT OFFSET WHEN THEN ELSE END");

    private static final Map<String, Set<String>> CASTS = Map.of(
            "AS TEXT", words("TEXT VARCHAR"),
            "AS NUMBER", words("NUMERIC DECIMAL FLOAT FLOAT8 REAL DOUBLE"),
            "AS INTEGER", words("INT INTEGER BIGINT SMALLINT INT4 INT8"),
            "AS BOOLEAN", words("BOOLEAN BOOL"),
            "AS TIME", words("TIMESTAMP TIMESTAMPTZ"),
            "AS DATE", words("DATE"),
            "INTERVAL", words("INTERVAL"));
    private static final Set<String> TIMES = words("DATE TIMESTAMP TIMESTAMPTZ");
    private static final Set<String> INTERVAL_UNITS = words("YEAR MONTH DAY HOUR MINUTE SECOND");

    private final Tokens tokens;
    private final Literals literals;
    private final IdentityHashMap<Expression, Integer> heights = new IdentityHashMap<>();

    ExpressionParser(Tokens tokens, Literals literals) {
        this.tokens = tokens;
        this.literals = literals;
    }

    Expression expression() {
        return chain("OR", () -> chain("AND", this::negation));
    }

    /** Skips {@code DISTINCT}, unless it is the name of a field. */
    boolean skipDistinct() {
        return !tokens.peek(1).isAmong(words(", ) AS FROM")) && tokens.skip("DISTINCT");
    }

    private Expression chain(String operator, Supplier<Expression> operand) {
        Expression first = operand.get();
        Token token = tokens.peek(0);
        if (!tokens.skip(operator)) {
            return first;
        }
        var operands = new ArrayList<>(List.of(first));
        operands.addAll(tokens.separated(operator, operand));
        return operation(token, operator, operands);
    }

    /** A run of {@code NOT}s becomes one or two, which keeps the tree shallow. */
    private Expression negation() {
        Token start = tokens.peek(0);
        int count = 0;
        while (tokens.skip("NOT")) {
            count++;
        }
        return negatedIf(count > 0, start, negatedIf(count > 0 && count % 2 == 0, start, test()));
    }

    private Expression test() {
        Expression tested = comparison();
        while (tokens.peek(0).is("IS")) {
            Token is = tokens.take();
            boolean negated = tokens.skip("NOT");
            Token what = tokens.take();
            tested = negatedIf(
                    negated,
                    is,
                    switch (what.keyword()) {
                        case "NULL", "TRUE", "FALSE" -> operation(is, "IS " + what.keyword(), List.of(tested));
                        case "DISTINCT" ->
                            operation(tokens.expect("FROM"), "IS DISTINCT FROM", List.of(tested, comparison()));
                        default -> throw what.unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
                    });
        }
        return tested;
    }

    private Expression comparison() {
        Expression left = predicate();
        if (!tokens.peek(0).isAmong(COMPARISONS)) {
            return left;
        }
        Token operator = tokens.take();
        if (operator.is("=") && tokens.peek(1).is("(") && tokens.skip("ANY")) {
            return in(operator, left);
        }
        return operation(operator, operator.text().replace("<>", "!="), List.of(left, predicate()));
    }

    private Expression predicate() {
        Expression left = value();
        boolean negated = tokens.skip("NOT");
        Token operator = tokens.peek(0);
        var operands = new ArrayList<>(List.of(left));
        if (tokens.skip("IN")) {
            return negatedIf(negated, operator, in(operator, left));
        } else if (tokens.skip("BETWEEN")) {
            operands.add(value());
            tokens.expect("AND");
            operands.add(value());
        } else if (tokens.skip("LIKE") || tokens.skip("ILIKE")) {
            operands.add(value());
            operands.add(tokens.skip("ESCAPE") ? value() : new Literal(operator, LikePattern.ESCAPE));
        } else if (negated) {
            throw operator.unexpected("IN, BETWEEN, LIKE or ILIKE");
        } else {
            return left;
        }
        return negatedIf(negated, operator, operation(operator, operator.keyword(), operands));
    }

    /** The plain values of a list do not count as words, since they have a limit of their own. */
    private Expression in(Token operator, Expression left) {
        var operands = new ArrayList<>(List.of(left));
        return tokens.parenthesized(() -> {
            while (true) {
                Expression element = listed();
                if (element instanceof Literal literal && literal.value() instanceof List<?> many) {
                    many.forEach(value -> operands.add(new Literal(literal.token(), value)));
                } else {
                    operands.add(element);
                }
                if (operands.size() - 1 > MAX_LIST_VALUES) {
                    throw QueryErrors.invalid("IN has over 10,000 values; ask for them in several queries");
                }
                if (!tokens.peek(0).is(",")) {
                    return operation(operator, "IN", operands);
                }
                tokens.takeUncounted();
            }
        });
    }

    private Expression listed() {
        Token first = tokens.peek(0);
        boolean isSigned = first.isAmong(SUMS) && tokens.peek(1).type() == TokenType.NUMBER;
        int length = isSigned || isTime() ? 2 : Literals.isLiteral(first) ? 1 : 0;
        if (length == 0 || !tokens.peek(length).is(",")) {
            return expression();
        }
        tokens.takeUncounted();
        Token last = length == 1 ? first : tokens.takeUncounted();
        Expression plain = new Literal(last, length == 2 && !isSigned ? Literals.time(last) : literals.read(last));
        return isSigned ? signed(first, plain) : plain;
    }

    private Expression value() {
        return chain("||", () -> binary(SUMS, () -> binary(PRODUCTS, this::unary)));
    }

    private Expression binary(Set<String> operators, Supplier<Expression> operand) {
        Expression left = operand.get();
        while (tokens.peek(0).isAmong(operators)) {
            Token operator = tokens.take();
            left = operation(operator, operator.text(), List.of(left, operand.get()));
        }
        return left;
    }

    private Expression unary() {
        if (tokens.peek(0).isAmong(SUMS)) {
            return signed(tokens.take(), tokens.nested(this::unary));
        }
        Expression operand = operand();
        while (tokens.skip("::")) {
            operand = cast(operand);
        }
        return operand;
    }

    private Expression signed(Token sign, Expression operand) {
        if (operand instanceof Literal literal && literal.value() instanceof BigDecimal number) {
            return new Literal(literal.token(), sign.is("-") ? number.negate() : number);
        }
        Expression negated = operation(sign, "NEGATE", List.of(operand));
        return sign.is("-") ? negated : operation(sign, "NEGATE", List.of(negated));
    }

    private Expression cast(Expression operand) {
        Token type = tokens.take();
        String operator = CASTS.entrySet().stream()
                .filter(cast -> type.isAmong(cast.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> type.unexpected("text, numeric, integer, boolean, timestamp, date or interval"));
        if (type.is("DOUBLE")) {
            tokens.expect("PRECISION");
        }
        if (tokens.peek(0).is("(")) {
            throw tokens.peek(0).mistake("leave the size out, and use round or left");
        }
        return operation(type, operator, List.of(operand));
    }

    private Expression operand() {
        Token token = tokens.peek(0);
        if (token.is("(")) {
            return tokens.parenthesized(this::expression);
        }
        if (isTime()) {
            return new Literal(tokens.take(), Literals.time(tokens.takeUncounted()));
        }
        if (Literals.isLiteral(token)) {
            return new Literal(token, literals.read(tokens.take()));
        }
        if (token.is("INTERVAL")
                && (tokens.peek(1).type() == TokenType.STRING || tokens.peek(1).is("?"))) {
            return interval();
        }
        if (token.is("CASE")
                && (!endsOperand(1)
                        || tokens.peek(1).isAmong(words("WHEN - LEFT"))
                        || tokens.peek(2).is("WHEN"))) {
            return tokens.nested(this::branches);
        }
        if (!token.isName() || token.is("NOT") || isMisplacedKeyword()) {
            throw token.unexpected(OPERAND);
        }
        tokens.take();
        return tokens.peek(0).is("(") ? call(token) : new Identifier(token, token.text());
    }

    private boolean isTime() {
        return tokens.peek(0).isAmong(TIMES) && tokens.peek(1).type() == TokenType.STRING;
    }

    private boolean isMisplacedKeyword() {
        Token word = tokens.peek(0);
        Token next = tokens.peek(1);
        if (word.isAmong(words("SELECT TOP WITH"))) {
            return !endsOperand(1) || (word.is("SELECT") && next.is("*"));
        }
        boolean hasAlias =
                next.isName() && (tokens.peek(2).is(",") || tokens.peek(2).is("FROM"));
        return word.isAmong(KEYWORDS) && !endsOperand(1) && !hasAlias;
    }

    private boolean endsOperand(int ahead) {
        Token token = tokens.peek(ahead);
        return token.type() == TokenType.END
                || token.isAmong(AFTER_OPERAND)
                || ((token.is("GROUP") || token.is("ORDER"))
                        && tokens.peek(ahead + 1).is("BY"));
    }

    private Expression interval() {
        Token start = tokens.take();
        Object length = literals.read(tokens.take());
        boolean hasUnit = length != null && tokens.peek(0).isAmong(INTERVAL_UNITS);
        return operation(
                start,
                "INTERVAL",
                List.of(new Literal(
                        start, hasUnit ? length + " " + tokens.take().text() : length)));
    }

    private Expression branches() {
        Token start = tokens.take();
        var operands = new ArrayList<Expression>();
        boolean hasSubject = !tokens.peek(0).is("WHEN");
        if (hasSubject) {
            operands.add(expression());
        }
        do {
            tokens.expect("WHEN");
            operands.add(expression());
            tokens.expect("THEN");
            operands.add(expression());
        } while (tokens.peek(0).is("WHEN"));
        operands.add(tokens.skip("ELSE") ? expression() : new Literal(start, null));
        tokens.expect("END");
        return operation(start, hasSubject ? "CASE OF" : "CASE", operands);
    }

    private Expression call(Token name) {
        Expression call = tokens.parenthesized(() -> name.is("CAST") ? castArguments() : arguments(name));
        if (call instanceof FunctionCall plain && tokens.peek(1).is("(") && tokens.skip("FILTER")) {
            Expression filter = tokens.parenthesized(() -> {
                tokens.expect("WHERE");
                return expression();
            });
            return measured(new FunctionCall(name, plain.name(), plain.arguments(), plain.isDistinct(), filter));
        }
        return call;
    }

    private Expression castArguments() {
        Expression operand = expression();
        tokens.expect("AS");
        return cast(operand);
    }

    private Expression arguments(Token name) {
        boolean isDistinct = skipDistinct();
        var arguments = new ArrayList<Expression>();
        if (name.is("EXTRACT")) {
            Token unit = tokens.take();
            tokens.expect("FROM");
            return measured(new FunctionCall(
                    name, "DATE_PART", List.of(new Literal(unit, unit.text()), expression()), isDistinct, null));
        }
        if (tokens.peek(0).is("*")) {
            arguments.add(new Asterisk(tokens.take(), null));
        } else if (!tokens.peek(0).is(")")) {
            do {
                arguments.add(expression());
            } while (tokens.skip(",") || (name.is("SUBSTRING") && tokens.skip(arguments.size() == 1 ? "FROM" : "FOR")));
        }
        if (!tokens.peek(0).is(")")) {
            throw tokens.peek(0).unexpected("a comma or \")\"");
        }
        return measured(new FunctionCall(name, name.text().toUpperCase(Locale.ROOT), arguments, isDistinct, null));
    }

    private Expression negatedIf(boolean negated, Token token, Expression operand) {
        return negated ? operation(token, "NOT", List.of(operand)) : operand;
    }

    private Expression operation(Token token, String operator, List<Expression> operands) {
        return measured(new Operation(token, operator, operands));
    }

    /** A long sum makes a tall tree without any parentheses. */
    private Expression measured(Expression node) {
        int height = 1
                + node.operands().stream()
                        .mapToInt(operand -> heights.getOrDefault(operand, 0))
                        .max()
                        .orElse(0);
        if (height > MAX_HEIGHT) {
            throw QueryErrors.invalid("an expression has over " + MAX_HEIGHT + " operators in a row, up to "
                    + node.token().describe() + "; simplify it");
        }
        heights.put(node, height);
        return node;
    }
}

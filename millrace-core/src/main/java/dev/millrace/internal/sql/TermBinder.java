package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.internal.sql.Expression.Asterisk;
import dev.millrace.internal.sql.Expression.FunctionCall;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.Expression.Operation;
import dev.millrace.internal.sql.Literals.TimeLiteral;
import dev.millrace.internal.term.Aggregate;
import dev.millrace.internal.term.Calls;
import dev.millrace.internal.term.Interval;
import dev.millrace.internal.term.Term;
import dev.millrace.internal.term.ValueType;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the syntax tree of an expression into a term. It visits each node once. */
public final class TermBinder {
    private static final Term DAY = new Term.Constant("day", ValueType.TEXT);

    private static final Term DATE_LENGTH = new Term.Constant(BigDecimal.TEN, ValueType.INTEGER);
    private static final Set<String> DATES = Token.words("DATE CURRENT_DATE");
    private static final Set<String> TAKE_TEXT = Set.of("AS TEXT", "||", "CONCAT");

    private final NameScope scope;
    private final boolean allowsAggregates;

    public TermBinder(NameScope scope, boolean allowsAggregates) {
        this.scope = scope;
        this.allowsAggregates = allowsAggregates;
    }

    /** Returns the term of a whole expression, whose type is known. */
    public Term term(Expression expression) {
        return callsAt(expression).settled(bind(expression));
    }

    public Term term(Expression expression, ValueType type) {
        return callsAt(expression).as(type, bind(expression));
    }

    /** Returns what a name stands for, which may be one of SQL's constants. */
    public Optional<Term> find(String name) {
        return scope.find(name).or(() -> switch (name.toUpperCase(Locale.ROOT)) {
            case "CURRENT_TIMESTAMP" -> Optional.of(new Term.Constant(scope.now(), ValueType.TIME));
            case "CURRENT_DATE" ->
                Optional.of(new Term.Constant(scope.now().truncatedTo(ChronoUnit.DAYS), ValueType.TIME));
            default -> Optional.empty();
        });
    }

    static Calls callsAt(Expression expression) {
        return new Calls(expression.token().describe());
    }

    Term bind(Expression expression) {
        if (expression instanceof Identifier id) {
            return find(id.name()).orElseThrow(() -> unknown(id));
        }
        if (expression instanceof Literal literal) {
            return constant(literal);
        }
        if (expression instanceof FunctionCall call) {
            return call(call);
        }
        if (expression instanceof Operation operation) {
            return operation(operation);
        }
        throw expression.misplaced("a field or a value");
    }

    List<Term> bindAll(List<Expression> expressions) {
        var terms = new ArrayList<Term>();
        for (Expression expression : expressions) {
            terms.add(bind(expression));
        }
        return terms;
    }

    private MillraceException unknown(Identifier id) {
        MillraceException unknown = scope.unknown(id.name());
        return id.isQuoted()
                ? QueryErrors.invalid(unknown.getMessage() + ", or if it is a string, put it in 'single quotes'")
                : unknown;
    }

    /** As in PostgreSQL, a number that is written with digits alone is an integer. */
    private static Term constant(Literal literal) {
        Object value = literal.value();
        // A parameter with too many digits stays unknown, and so fits no number.
        if (value instanceof BigDecimal number && Scalars.number(number.toString()) != null) {
            boolean isInteger = literal.token().text().chars().allMatch(Character::isDigit)
                    && number.toBigInteger().bitLength() < Long.SIZE;
            return new Term.Constant(value, isInteger ? ValueType.INTEGER : ValueType.NUMBER);
        }
        return value instanceof TimeLiteral time
                ? new Term.Constant(time.time(), ValueType.TIME)
                : new Term.Constant(value, value instanceof Boolean ? ValueType.BOOLEAN : ValueType.UNKNOWN);
    }

    private Term operation(Operation operation) {
        String operator = operation.operator();
        List<Expression> operands = operation.operands();
        Calls calls = callsAt(operation);
        if ((operator.equals("+") || operator.equals("-")) && isInterval(operands.get(1))) {
            return shift(operation, operands.get(0), operands.get(1));
        }
        if (operator.equals("+") && isInterval(operands.get(0))) {
            return shift(operation, operands.get(1), operands.get(0));
        }
        if (isInterval(operation)) {
            throw QueryErrors.invalid(
                    operation.token().describe() + " stands alone; add it to a time, or subtract it from one");
        }
        List<Term> terms = bindArguments(operator, operands);
        if ((operator.equals("+") || operator.equals("-")) && terms.get(0).type() == ValueType.TIME) {
            throw QueryErrors.invalid(
                    operation.token().describe()
                            + " follows a time; put INTERVAL '1 day' or the like after it, or subtract the extract(epoch FROM time) of two times");
        }
        return operator.equals("AS DATE")
                ? calls.call("DATE_TRUNC", List.of(DAY, calls.call("AS TIME", terms)))
                : calls.call(operator, terms);
    }

    /** A date is held as its midnight, but its text has no time of day. */
    private List<Term> bindArguments(String function, List<Expression> arguments) {
        List<Term> terms = bindAll(arguments);
        for (int i = 0; i < terms.size(); i++) {
            Expression given = arguments.get(i);
            if (TAKE_TEXT.contains(function)
                    && terms.get(i).type() == ValueType.TIME
                    && given.token().isAmong(DATES)
                    && !isDateField(given)) {
                Calls calls = callsAt(given);
                terms.set(i, calls.call("LEFT", List.of(calls.call("AS TEXT", List.of(terms.get(i))), DATE_LENGTH)));
            }
        }
        return terms;
    }

    /** A field may be called {@code date}. */
    private boolean isDateField(Expression expression) {
        return expression instanceof Identifier id && scope.find(id.name()).isPresent();
    }

    private static boolean isInterval(Expression expression) {
        return expression instanceof Operation operation && operation.operator().equals("INTERVAL");
    }

    private Term shift(Operation operation, Expression time, Expression length) {
        Object text = term(length.operands().get(0)) instanceof Term.Constant constant ? constant.value() : "";
        if (text == null) {
            return new Term.Constant(null, ValueType.TIME);
        }
        Interval given = Interval.parse(text.toString())
                .orElseThrow(
                        () -> QueryErrors.invalid(
                                length.token().describe()
                                        + " is no length of time; write a constant such as '1 month 2 days', in years, months, weeks, days, hours, minutes or seconds"));
        Interval added = operation.operator().equals("-") ? given.negated() : given;
        return callsAt(operation)
                .call(
                        "SHIFT",
                        List.of(
                                bind(time),
                                new Term.Constant(added.months(), ValueType.NUMBER),
                                new Term.Constant(added.seconds(), ValueType.NUMBER)));
    }

    private Term call(FunctionCall call) {
        Optional<Aggregate> aggregate = Aggregate.named(call.name());
        if (aggregate.isPresent()) {
            return aggregation(aggregate.get(), call);
        }
        String place = call.token().describe();
        if (call.isDistinct() || call.filter() != null) {
            throw QueryErrors.invalid(place + " is no aggregate; leave out DISTINCT and FILTER");
        }
        if (call.name().equals("NOW") && call.arguments().isEmpty()) {
            return new Term.Constant(scope.now(), ValueType.TIME);
        }
        if (call.name().equals("MATCH")) {
            throw QueryErrors.invalid(place + " is not a value; use it as a condition in WHERE or FILTER");
        }
        if (!Calls.functions().contains(call.name())) {
            String nearest = Spelling.nearest(
                            call.name(),
                            Stream.concat(
                                            Stream.of(Aggregate.values()).map(Aggregate::name),
                                            Calls.functions().stream())
                                    .toList())
                    .orElseThrow();
            throw QueryErrors.invalid(
                    "the function " + place + " is not supported; the nearest is " + nearest.toLowerCase(Locale.ROOT));
        }
        return callsAt(call).call(call.name(), bindArguments(call.name(), call.arguments()));
    }

    private Term aggregation(Aggregate function, FunctionCall call) {
        String place = call.token().describe();
        if (!allowsAggregates) {
            throw QueryErrors.invalid("the aggregate " + place
                    + " cannot stand there; use it after SELECT, HAVING or ORDER BY, and not within another");
        }
        if (call.arguments().size() != 1) {
            throw QueryErrors.invalid(place + " has the wrong number of arguments; give 1");
        }
        Expression given = call.arguments().get(0);
        Term key = new Term.Column(Schema.KEY);
        boolean countsRows = function == Aggregate.COUNT
                && !call.isDistinct()
                && (given instanceof Asterisk || (given instanceof Literal one && one.value() != null));
        NameScope fields = scope.withoutAliases();
        Term argument = countsRows ? key : new TermBinder(fields, false).term(given);
        if (function.needsNumbers() && !argument.type().isNumber()) {
            throw QueryErrors.invalid(place + " needs a number field; declare the field as one");
        }
        boolean isDistinct =
                call.isDistinct() && function != Aggregate.MIN && function != Aggregate.MAX && !argument.equals(key);
        return new Term.Aggregation(
                function,
                argument,
                isDistinct,
                call.filter() == null ? Condition.ALWAYS : ConditionBinder.bind(List.of(call.filter()), fields));
    }
}

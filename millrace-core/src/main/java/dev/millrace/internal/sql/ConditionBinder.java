package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.Expression.Operation;
import dev.millrace.internal.term.Calls;
import dev.millrace.internal.term.Term;
import dev.millrace.internal.term.TermCondition;
import dev.millrace.internal.term.TextCondition;
import dev.millrace.internal.term.ValueType;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.view.SearchOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the syntax tree of a condition into a filter: a test of a field against values where that is possible, since an index can serve that, and otherwise a computed one. */
public final class ConditionBinder {
    private static final Set<String> COMPARISONS = Token.words("= != < <= > >=");
    private static final Set<String> FIELD_TESTS = Token.words("= != < <= > >= IN BETWEEN LIKE");

    private final NameScope scope;
    private final TermBinder terms;

    private ConditionBinder(NameScope scope) {
        this.scope = scope;
        this.terms = new TermBinder(scope, false);
    }

    /**
     * Reads a query's SQL condition and parameters. A null or blank condition always holds.
     *
     * @throws MillraceException {@code invalid_query}, naming what is wrong, unknown or not supported
     */
    public static Condition parse(Schema schema, SearchOptions search, Query query) {
        return parse(NameScope.of(schema, search, Instant.now()), query);
    }

    public static Condition parse(NameScope scope, Query query) {
        String sql = query.condition();
        return bind(
                List.of(SqlParser.condition(sql == null || sql.isBlank() ? "TRUE" : sql, query.parameters())), scope);
    }

    /** Returns the filter that holds where all the conditions do. */
    public static Condition bind(List<Expression> conditions, NameScope scope) {
        return SqlTruth.and(conditions.stream()
                        .map(new ConditionBinder(scope)::truth)
                        .toList())
                .holds();
    }

    private SqlTruth truth(Expression expression) {
        if (expression instanceof Expression.FunctionCall call && call.name().equals("MATCH")) {
            return match(call);
        }
        if (!(expression instanceof Operation operation)) {
            return computed(expression, terms.bind(expression));
        }
        List<Expression> operands = operation.operands();
        return switch (operation.operator()) {
            case "AND" -> SqlTruth.and(operands.stream().map(this::truth).toList());
            case "OR" -> SqlTruth.or(operands.stream().map(this::truth).toList());
            case "NOT" -> truth(operands.get(0)).negatedIf(true);
            case "IS TRUE" -> SqlTruth.certain(truth(operands.get(0)).holds());
            case "IS FALSE" -> SqlTruth.certain(truth(operands.get(0)).fails());
            case "IS NULL" -> isNull(operation, terms.bind(operands.get(0)));
            default ->
                FIELD_TESTS.contains(operation.operator())
                        ? test(operation, terms.bindAll(operands))
                        : computed(operation, terms.bind(operation));
        };
    }

    private SqlTruth match(Expression.FunctionCall call) {
        String place = call.token().describe();
        SearchOptions options = scope.search()
                .orElseThrow(
                        () -> QueryErrors.invalid(
                                place
                                        + " searches the first source of a join before the others are joined; put it in WHERE, and join it to the rest with AND"));
        if (call.operands().size() != 1
                || call.arguments().size() != 1
                || call.isDistinct()
                || !(terms.term(call.arguments().get(0), ValueType.TEXT) instanceof Term.Constant text)) {
            throw QueryErrors.invalid(
                    place + " takes one string or parameter; to search one field, write match('field:word')");
        }
        return text.value() instanceof String words
                ? SqlTruth.certain(new TextCondition(options, words))
                : SqlTruth.UNKNOWN;
    }

    /** A term has no value only if it is null for every element, as a field has none only if its array is empty. */
    private static SqlTruth isNull(Operation operation, Term tested) {
        if (tested instanceof Term.Column column) {
            return SqlTruth.certain(new Condition.Exists(column.field())).negatedIf(true);
        }
        Calls calls = TermBinder.callsAt(operation);
        return computed(operation, calls.call("NOT", List.of(calls.call("IS NULL", List.of(tested)))))
                .negatedIf(true);
    }

    private static SqlTruth test(Operation operation, List<Term> operands) {
        String operator = operation.operator();
        boolean isMirrored = COMPARISONS.contains(operator) && operands.get(0) instanceof Term.Constant;
        int subject = isMirrored ? 1 : 0;
        var values = new ArrayList<@Nullable Object>();
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i) instanceof Term.Constant constant) {
                // A field of strings takes a time as it was written.
                values.add(operation.operands().get(i) instanceof Literal literal ? literal.value() : constant.value());
            }
        }
        if (!(operands.get(subject) instanceof Term.Column column) || values.size() < operands.size() - 1) {
            return computed(operation, TermBinder.callsAt(operation).call(operator, operands));
        }
        return switch (operator) {
            case "IN" -> in(column.field(), values);
            case "BETWEEN" -> between(column.field(), values.get(0), values.get(1));
            case "LIKE" -> like(column.field(), values.get(0), values.get(1));
            default -> compare(column.field(), isMirrored ? mirrored(operator) : operator, values.get(0));
        };
    }

    private static String mirrored(String operator) {
        return operator.startsWith("<") ? operator.replace('<', '>') : operator.replace('>', '<');
    }

    private static SqlTruth computed(Expression expression, Term term) {
        if (term instanceof Term.Constant constant && constant.value() == null) {
            return SqlTruth.UNKNOWN;
        }
        if (term.type() != ValueType.BOOLEAN) {
            throw expression.misplaced("a comparison");
        }
        if (term instanceof Term.Constant constant) {
            return SqlTruth.of(Boolean.TRUE.equals(constant.value()));
        }
        return term instanceof Term.Column column
                ? compare(column.field(), "=", true)
                : new SqlTruth(new TermCondition(term, false), new TermCondition(term, true));
    }

    private static SqlTruth compare(Field field, String operator, @Nullable Object literal) {
        if (literal == null) {
            return SqlTruth.UNKNOWN;
        }
        var bound = new Condition.Bound(Literals.convert(field, literal), operator.endsWith("="));
        Condition test = switch (operator) {
            case "<", "<=" -> new Condition.Between(field, null, bound);
            case ">", ">=" -> new Condition.Between(field, bound, null);
            default -> new Condition.In(field, List.of(bound.value()));
        };
        return SqlTruth.of(field, test).negatedIf(operator.equals("!="));
    }

    private static SqlTruth in(Field field, List<?> literals) {
        List<Object> values = List.copyOf(ValueOrder.distinct(literals.stream()
                .filter(Objects::nonNull)
                .map(literal -> Literals.convert(field, literal))
                .toList()));
        SqlTruth listed = values.isEmpty() ? SqlTruth.of(false) : SqlTruth.of(field, new Condition.In(field, values));
        return literals.contains(null) ? SqlTruth.or(List.of(listed, SqlTruth.UNKNOWN)) : listed;
    }

    /** In an array, the same element must lie within both bounds. */
    private static SqlTruth between(Field field, @Nullable Object from, @Nullable Object to) {
        if (from == null || to == null) {
            return SqlTruth.and(List.of(compare(field, ">=", from), compare(field, "<=", to)));
        }
        var lower = new Condition.Bound(Literals.convert(field, from), true);
        var upper = new Condition.Bound(Literals.convert(field, to), true);
        return ValueOrder.compare(lower.value(), upper.value()) > 0
                ? new SqlTruth(Condition.NEVER, new Condition.Exists(field))
                : SqlTruth.of(field, new Condition.Between(field, lower, upper));
    }

    private static SqlTruth like(Field field, @Nullable Object pattern, @Nullable Object escape) {
        if (Scalars.classOf(field.type()) != String.class) {
            throw QueryErrors.invalid("LIKE needs a keyword or text field, and " + QueryErrors.quote(field.name())
                    + " is neither; use a comparison");
        }
        return pattern == null || escape == null
                ? SqlTruth.UNKNOWN
                : SqlTruth.of(
                        field, LikePattern.test(field, (String) Literals.convert(field, pattern), escape.toString()));
    }
}

package dev.millrace.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.Expression.Operation;
import dev.millrace.internal.sql.Literals.TimeLiteral;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the syntax tree of a condition into a filter: it resolves names to fields, and converts values to their types. */
public final class ConditionBinder {
    private final Function<String, Field> fields;

    private ConditionBinder(Function<String, Field> fields) {
        this.fields = fields;
    }

    /**
     * Reads a query's SQL condition and parameters. A null or blank condition always holds.
     *
     * @throws MillraceException {@code invalid_query}, naming what is wrong, unknown or not supported
     */
    public static Condition parse(Schema schema, Query query) {
        String sql = query.condition();
        return bind(
                SqlParser.condition(sql == null || sql.isBlank() ? "TRUE" : sql, query.parameters()), schema::field);
    }

    public static Condition bind(Expression condition, Function<String, Field> fields) {
        return new ConditionBinder(fields).truth(condition).holds();
    }

    private SqlTruth truth(Expression expression) {
        if (expression instanceof Operation operation) {
            return operation(operation.operator(), operation.operands());
        }
        if (expression instanceof Identifier && field(expression).type() == Field.Type.BOOLEAN) {
            return compare(field(expression), "=", true);
        }
        if (expression instanceof Literal literal && (literal.value() == null || literal.value() instanceof Boolean)) {
            return constant(literal.value(), "=", true);
        }
        throw expression.misplaced("a comparison");
    }

    private SqlTruth operation(String operator, List<Expression> operands) {
        Expression first = operands.get(0);
        return switch (operator) {
            case "AND" -> SqlTruth.and(operands.stream().map(this::truth).toList());
            case "OR" -> SqlTruth.or(operands.stream().map(this::truth).toList());
            case "NOT" -> truth(first).negatedIf(true);
            case "IS TRUE" -> SqlTruth.certain(truth(first).holds());
            case "IS FALSE" -> SqlTruth.certain(truth(first).fails());
            case "IS NULL" ->
                first instanceof Literal literal
                        ? SqlTruth.of(literal.value() == null)
                        : SqlTruth.certain(new Condition.Exists(field(first))).negatedIf(true);
            case "IN" -> in(field(first), (List<?>) requireNonNull(value(operands.get(1))));
            case "BETWEEN" -> between(field(first), value(operands.get(1)), value(operands.get(2)));
            case "LIKE" -> like(field(first), value(operands.get(1)), value(operands.get(2)));
            default -> comparison(first, operator.replace("<>", "!="), operands.get(1));
        };
    }

    private SqlTruth comparison(Expression left, String operator, Expression right) {
        if (left instanceof Literal literal) {
            String mirrored = operator.startsWith("<") ? operator.replace('<', '>') : operator.replace('>', '<');
            return right instanceof Literal other
                    ? constant(literal.value(), operator, other.value())
                    : compare(field(right), mirrored, literal.value());
        }
        Field field = field(left);
        if (right instanceof Identifier other) {
            throw QueryErrors.invalid(QueryErrors.quote(other.name()) + " is a name, and comparing two fields is not"
                    + " supported; put a string in 'single quotes', or pass it as a ? parameter");
        }
        return compare(field, operator, value(right));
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

    /** Compares two values, since programs that build SQL often begin with {@code 1 = 1}. */
    private static SqlTruth constant(@Nullable Object left, String operator, @Nullable Object right) {
        if (left == null || right == null) {
            return SqlTruth.UNKNOWN;
        }
        if (left.getClass() != right.getClass() || left instanceof List) {
            throw QueryErrors.invalid("two values of different types are compared; compare a field with a value");
        }
        int order = left instanceof TimeLiteral first
                ? first.time().compareTo(((TimeLiteral) right).time())
                : ValueOrder.compare(left, right);
        return SqlTruth.of(
                operator.equals("!=") ? order != 0 : operator.contains(order < 0 ? "<" : order > 0 ? ">" : "="));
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

    private Field field(Expression expression) {
        if (expression instanceof Identifier identifier) {
            return fields.apply(identifier.name());
        }
        throw expression.misplaced("a field");
    }

    private static @Nullable Object value(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal.value();
        }
        throw expression.misplaced("a value or a ? parameter");
    }
}

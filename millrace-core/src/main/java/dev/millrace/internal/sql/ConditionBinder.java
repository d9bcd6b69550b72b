package dev.millrace.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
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
import java.util.Set;
import java.util.function.Function;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/** Reads a parsed SQL condition into the query model, and refuses whatever that has no place for. */
public final class ConditionBinder {
    private final Shape shape;
    private final Function<String, Field> fields;

    public ConditionBinder(Shape shape, Function<String, Field> fields) {
        this.shape = shape;
        this.fields = fields;
    }

    /**
     * Reads a query's SQL condition and parameters. A null or blank condition always holds.
     *
     * @throws MillraceException {@code invalid_query}, naming what is wrong, unknown or not supported
     */
    public static Condition parse(Schema schema, Query query) {
        String sql = query.condition();
        if (sql == null || sql.isBlank()) {
            new Literals(query.parameters()).checkAllTaken();
            return Condition.ALWAYS;
        }
        Shape shape = Masker.condition(sql, query.parameters());
        return new ConditionBinder(shape, schema::field).read(shape.tree());
    }

    public Condition read(Expression expression) {
        return truth(expression).holds();
    }

    private SqlTruth truth(Expression enclosed) {
        Expression expression = Shape.bare(enclosed);
        if (expression instanceof AndExpression and) {
            return truth(and.getLeftExpression()).and(truth(and.getRightExpression()));
        }
        if (expression instanceof OrExpression or) {
            return truth(or.getLeftExpression()).or(truth(or.getRightExpression()));
        }
        if (expression instanceof NotExpression not) {
            return truth(not.getExpression()).negatedIf(true);
        }
        if (expression instanceof IsBooleanExpression is) {
            SqlTruth tested = truth(is.getLeftExpression());
            return SqlTruth.certain(is.isTrue() ? tested.holds() : tested.fails())
                    .negatedIf(is.isNot());
        }
        return test(expression);
    }

    private SqlTruth test(Expression expression) {
        if (expression instanceof ComparisonOperator comparison) {
            return comparison(comparison);
        }
        if (expression instanceof InExpression in) {
            return in(field(in.getLeftExpression()), (List<?>) requireNonNull(value(in.getRightExpression())))
                    .negatedIf(in.isNot());
        }
        if (expression instanceof Between between) {
            return between(between).negatedIf(between.isNot());
        }
        if (expression instanceof LikeExpression like) {
            return like(like).negatedIf(like.isNot());
        }
        if (expression instanceof IsNullExpression is) {
            SqlTruth present = Shape.bare(is.getLeftExpression()) instanceof LongValue literal
                    ? SqlTruth.of(value(literal) != null)
                    : SqlTruth.certain(new Condition.Exists(field(is.getLeftExpression())));
            return present.negatedIf(!is.isNot());
        }
        if (expression instanceof Column && field(expression).type() == Field.Type.BOOLEAN) {
            return compare(field(expression), "=", true);
        }
        if (expression instanceof LongValue && (value(expression) == null || value(expression) instanceof Boolean)) {
            return constant(value(expression), "=", true);
        }
        throw shape.misplaced(expression, "a comparison");
    }

    private SqlTruth comparison(ComparisonOperator comparison) {
        Expression left = Shape.bare(comparison.getLeftExpression());
        Expression right = Shape.bare(comparison.getRightExpression());
        String operator = comparison.getStringExpression().replace("<>", "!=");
        if (!(left instanceof LongValue)) {
            Field field = field(left);
            if (right instanceof Column other) {
                throw QueryErrors.invalid(
                        QueryErrors.quote(shape.name(other)) + " is a name, and comparing two fields is not"
                                + " supported; put a text in 'single quotes', or pass it as a ? parameter");
            }
            return compare(field, operator, value(right));
        }
        if (right instanceof LongValue) {
            return constant(value(left), operator, value(right));
        }
        String mirrored = operator.startsWith("<") ? operator.replace('<', '>') : operator.replace('>', '<');
        return compare(field(right), mirrored, value(left));
    }

    private static SqlTruth compare(Field field, String operator, @Nullable Object literal) {
        if (literal == null) {
            return SqlTruth.UNKNOWN;
        }
        Object value = Literals.convert(field, literal);
        var bound = new Condition.Bound(value, operator.endsWith("="));
        return switch (operator) {
            case "<", "<=" -> SqlTruth.of(field, new Condition.Between(field, null, bound));
            case ">", ">=" -> SqlTruth.of(field, new Condition.Between(field, bound, null));
            default ->
                SqlTruth.of(field, new Condition.In(field, List.of(value))).negatedIf(operator.equals("!="));
        };
    }

    /** Programs that build SQL begin with the likes of {@code 1 = 1}. */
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
        if (literals.isEmpty()) {
            return SqlTruth.of(false);
        }
        Set<Object> values = ValueOrder.distinct(literals.stream()
                .filter(Objects::nonNull)
                .map(literal -> Literals.convert(field, literal))
                .toList());
        SqlTruth listed =
                values.isEmpty() ? SqlTruth.UNKNOWN : SqlTruth.of(field, new Condition.In(field, List.copyOf(values)));
        return literals.contains(null) ? listed.or(SqlTruth.UNKNOWN) : listed;
    }

    /** One and the same element of an array must lie within both bounds. */
    private SqlTruth between(Between between) {
        Field field = field(between.getLeftExpression());
        Object from = value(between.getBetweenExpressionStart());
        Object to = value(between.getBetweenExpressionEnd());
        if (from == null || to == null) {
            return compare(field, ">=", from).and(compare(field, "<=", to));
        }
        var lower = new Condition.Bound(Literals.convert(field, from), true);
        var upper = new Condition.Bound(Literals.convert(field, to), true);
        return ValueOrder.compare(lower.value(), upper.value()) > 0
                ? new SqlTruth(Condition.NEVER, new Condition.Exists(field))
                : SqlTruth.of(field, new Condition.Between(field, lower, upper));
    }

    private SqlTruth like(LikeExpression like) {
        Field field = field(like.getLeftExpression());
        if (Scalars.classOf(field.type()) != String.class) {
            throw QueryErrors.invalid("LIKE needs a keyword or text field, and " + QueryErrors.quote(field.name())
                    + " is neither; use a comparison");
        }
        Object pattern = value(like.getRightExpression());
        Object escape = like.getEscape() == null ? LikePattern.ESCAPE : value(like.getEscape());
        if (pattern == null || escape == null) {
            return SqlTruth.UNKNOWN;
        }
        return SqlTruth.of(
                field, LikePattern.test(field, (String) Literals.convert(field, pattern), escape.toString()));
    }

    private Field field(Expression expression) {
        if (Shape.bare(expression) instanceof Column column) {
            return fields.apply(shape.name(column));
        }
        throw shape.misplaced(expression, "a field");
    }

    private @Nullable Object value(Expression expression) {
        return shape.value(Shape.bare(expression));
    }
}

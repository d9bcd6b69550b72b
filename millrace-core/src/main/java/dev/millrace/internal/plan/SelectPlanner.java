package dev.millrace.internal.plan;

import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.internal.sql.Masker;
import dev.millrace.internal.sql.Shape;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Reads a parsed {@code SELECT} into a plan, once. The {@link Masker} has refused every clause not read here. */
final class SelectPlanner {
    private final Shape shape;
    private final Schema schema;
    private final String qualifier;
    private final List<String> columns = new ArrayList<>();
    private final List<SelectTerm> outputs = new ArrayList<>();

    /** @param source the name or alias that may stand before a field's name */
    SelectPlanner(Shape shape, Schema schema, String source) {
        this.shape = shape;
        this.schema = schema;
        this.qualifier = source + ".";
    }

    SelectPlan read(PlainSelect select) {
        select.getSelectItems().forEach(this::output);
        Condition where = select.getWhere() == null
                ? Condition.ALWAYS
                : new ConditionBinder(shape, this::field).read(select.getWhere());
        var groups = new LinkedHashSet<SelectTerm>();
        if (select.getGroupBy() != null) {
            for (Object expression : select.getGroupBy().getGroupByExpressionList()) {
                groups.add(group((Expression) expression));
            }
        }
        List<OrderByElement> steps = Objects.requireNonNullElse(select.getOrderByElements(), List.of());
        var plan = new SelectPlan(
                new Selection(schema, where),
                List.copyOf(columns),
                outputs,
                List.copyOf(groups),
                steps.stream()
                        .map(step -> new SelectPlan.Sort(outputOrTerm(step.getExpression()), !step.isAsc()))
                        .toList(),
                select.getLimit() == null
                        ? SelectPlan.NO_LIMIT
                        : limit(select.getLimit().getRowCount()));
        if (plan.isGrouped()) {
            plan.terms()
                    .filter(term -> term.aggregate() == null && !groups.contains(term))
                    .findFirst()
                    .ifPresent(term -> {
                        throw QueryErrors.invalid(
                                "the field " + QueryErrors.quote(term.label())
                                        + " has no single value in a group; add it to GROUP BY, or put it in an aggregate such as min");
                    });
        }
        return plan;
    }

    private void output(SelectItem<?> item) {
        if (item.getExpression() instanceof AllColumns && item.getAlias() == null) {
            Stream.concat(Stream.of(Schema.KEY), schema.fields().stream()).forEach(field -> {
                outputs.add(SelectTerm.of(field));
                columns.add(field.name());
            });
        } else {
            SelectTerm term = term(item.getExpression());
            outputs.add(term);
            columns.add(
                    item.getAlias() == null
                            ? term.label()
                            : shape.name(item.getAlias().getName()));
        }
    }

    /** As in PostgreSQL, a field wins over an alias here, and an alias over a field in {@code ORDER BY}. */
    private SelectTerm group(Expression expression) {
        boolean isField = expression instanceof Column column
                && schema.find(shape.name(column)).isPresent();
        SelectTerm term = isField ? term(expression) : outputOrTerm(expression);
        if (term.aggregate() != null) {
            throw QueryErrors.invalid(
                    "GROUP BY names the aggregate " + QueryErrors.quote(term.label()) + "; group by fields");
        }
        return term;
    }

    private SelectTerm outputOrTerm(Expression expression) {
        if (expression instanceof LongValue) {
            int place = wholeNumber(expression, "a column's number", outputs.size() + 1);
            if (place < 1 || place > outputs.size()) {
                throw QueryErrors.invalid(
                        "there is no column of that number; give 1 to " + outputs.size() + ", or a name");
            }
            return outputs.get(place - 1);
        }
        int aliased = expression instanceof Column column ? columns.indexOf(shape.name(column)) : -1;
        return aliased < 0 ? term(expression) : outputs.get(aliased);
    }

    private SelectTerm term(Expression enclosed) {
        Expression expression = Shape.bare(enclosed);
        if (expression instanceof Column column) {
            return SelectTerm.of(field(shape.name(column)));
        }
        if (!(expression instanceof Function function)) {
            throw shape.misplaced(expression, "a field or an aggregate");
        }
        Aggregate aggregate = Aggregate.valueOf(function.getName());
        Expression argument = function.getParameters().get(0);
        boolean everyRow =
                argument instanceof AllColumns || (argument instanceof LongValue && shape.value(argument) != null);
        var term =
                new SelectTerm(aggregate, (everyRow && aggregate == Aggregate.COUNT) ? Schema.KEY : argument(argument));
        if (aggregate.needsNumbers() && term.field().type() != Field.Type.NUMBER) {
            throw QueryErrors.invalid(
                    QueryErrors.quote(term.label()) + " needs a number field; declare the field as one");
        }
        return term;
    }

    private Field argument(Expression argument) {
        if (argument instanceof Column column) {
            return field(shape.name(column));
        }
        throw shape.misplaced(argument, "a field");
    }

    private Field field(String name) {
        boolean qualified = name.startsWith(qualifier) && schema.find(name).isEmpty();
        return schema.field(qualified ? name.substring(qualifier.length()) : name);
    }

    private int limit(Expression count) {
        return wholeNumber(count, "LIMIT", SelectPlan.NO_LIMIT);
    }

    /** Reads a number from 0 up, taking any above the ceiling for the ceiling. */
    private int wholeNumber(Expression expression, String what, int ceiling) {
        if (shape.value(expression) instanceof BigDecimal given) {
            BigDecimal number = Scalars.number(given.toString());
            if (number != null
                    && number.signum() >= 0
                    && number.stripTrailingZeros().scale() <= 0) {
                return number.min(BigDecimal.valueOf(ceiling)).intValue();
            }
        }
        throw QueryErrors.invalid(what + " is not a whole number from 0 up; give one");
    }
}

package dev.millrace.internal.plan;

import dev.millrace.internal.plan.SelectPlan.SortKey;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.internal.sql.Expression;
import dev.millrace.internal.sql.Expression.Asterisk;
import dev.millrace.internal.sql.Expression.FunctionCall;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.SelectSyntax;
import dev.millrace.internal.sql.SelectSyntax.SelectItem;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Turns the syntax tree of a {@code SELECT} into a plan over a schema. An instance is used once. */
final class SelectPlanner {
    private final SelectSyntax select;
    private final Schema schema;
    private final List<String> columns = new ArrayList<>();
    private final List<SelectTerm> outputs = new ArrayList<>();

    SelectPlanner(SelectSyntax select, Schema schema) {
        this.select = select;
        this.schema = schema;
    }

    SelectPlan plan(QueryPlans.PlanSource source) {
        select.items().forEach(this::output);
        Condition where = select.where() == null ? Condition.ALWAYS : ConditionBinder.bind(select.where(), this::field);
        List<SelectTerm> groups =
                select.groupBy().stream().map(this::group).distinct().toList();
        List<SortKey> sorts = select.orderBy().stream()
                .map(item -> new SortKey(
                        item.parenthesized() ? term(item.expression()) : outputOrTerm(item.expression()),
                        item.descending()))
                .toList();
        int limit = select.limit() == null ? SelectPlan.NO_LIMIT : wholeNumber(select.limit(), "LIMIT");
        var plan = new SelectPlan(source, schema, where, List.copyOf(columns), outputs, groups, sorts, limit);
        for (SelectTerm term : plan.isGrouped() ? plan.terms().toList() : List.<SelectTerm>of()) {
            if (!term.isAggregate() && !groups.contains(term)) {
                throw QueryErrors.invalid("the field " + QueryErrors.quote(term.label()) + " has no single value in a"
                        + " group; add it to GROUP BY, or put it in an aggregate such as min");
            }
        }
        return plan;
    }

    private void output(SelectItem item) {
        Stream<SelectTerm> terms = item.expression() instanceof Asterisk && item.alias() == null
                ? Stream.concat(Stream.of(Schema.KEY), schema.fields().stream()).map(SelectTerm::of)
                : Stream.of(term(item.expression()));
        terms.forEach(term -> {
            outputs.add(term);
            columns.add(item.alias() == null ? term.label() : item.alias());
        });
    }

    /** As in PostgreSQL, a field wins over an alias here, and an alias over a field in {@code ORDER BY}. */
    private SelectTerm group(Expression expression) {
        boolean isField =
                expression instanceof Identifier id && schema.find(id.name()).isPresent();
        SelectTerm term = isField ? term(expression) : outputOrTerm(expression);
        if (term.isAggregate()) {
            throw QueryErrors.invalid(
                    "GROUP BY names the aggregate " + QueryErrors.quote(term.label()) + "; group by fields");
        }
        return term;
    }

    private SelectTerm outputOrTerm(Expression expression) {
        if (expression instanceof Literal) {
            int number = wholeNumber(expression, "a column's number");
            if (number < 1 || number > outputs.size()) {
                throw QueryErrors.invalid(
                        "there is no column of that number; give 1 to " + outputs.size() + ", or a name");
            }
            return outputs.get(number - 1);
        }
        int aliased = expression instanceof Identifier id ? columns.indexOf(id.name()) : -1;
        return aliased < 0 ? term(expression) : outputs.get(aliased);
    }

    private SelectTerm term(Expression expression) {
        if (!(expression instanceof FunctionCall call)) {
            return SelectTerm.of(field(expression, "a field or an aggregate"));
        }
        Aggregate aggregate = Aggregate.valueOf(call.name());
        Expression argument = call.argument();
        boolean everyRow = argument instanceof Asterisk || (argument instanceof Literal one && one.value() != null);
        Field field = everyRow && aggregate == Aggregate.COUNT ? Schema.KEY : field(argument, "a field");
        var term = new SelectTerm(aggregate, field);
        if (aggregate.needsNumbers() && field.type() != Field.Type.NUMBER) {
            throw QueryErrors.invalid(
                    QueryErrors.quote(term.label()) + " needs a number field; declare the field as one");
        }
        return term;
    }

    private Field field(Expression expression, String needed) {
        if (expression instanceof Identifier identifier) {
            return field(identifier.name());
        }
        throw expression.misplaced(needed);
    }

    private Field field(String name) {
        String prefix = select.qualifier() + ".";
        boolean qualified = name.startsWith(prefix) && schema.find(name).isEmpty();
        return schema.field(qualified ? name.substring(prefix.length()) : name);
    }

    /** Reads a number from 0 up, and caps it at {@link SelectPlan#NO_LIMIT}. */
    private static int wholeNumber(Expression expression, String what) {
        BigDecimal number = expression instanceof Literal literal && literal.value() instanceof BigDecimal given
                ? Scalars.number(given.toString())
                : null;
        if (number == null || number.signum() < 0 || number.stripTrailingZeros().scale() > 0) {
            throw QueryErrors.invalid(what + " is not a whole number from 0 up; give one");
        }
        return number.min(BigDecimal.valueOf(SelectPlan.NO_LIMIT)).intValue();
    }
}

package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.plan.SelectPlan.Grouping;
import dev.millrace.internal.plan.SelectPlan.Sort;
import dev.millrace.internal.sql.Expression;
import dev.millrace.internal.sql.Expression.Asterisk;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.Expression.Literal;
import dev.millrace.internal.sql.NameScope;
import dev.millrace.internal.sql.SelectSyntax;
import dev.millrace.internal.sql.SelectSyntax.OrderItem;
import dev.millrace.internal.sql.SelectSyntax.SelectItem;
import dev.millrace.internal.sql.SelectSyntax.Written;
import dev.millrace.internal.sql.TermBinder;
import dev.millrace.internal.term.Aggregate;
import dev.millrace.internal.term.Term;
import dev.millrace.internal.term.ValueType;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the syntax tree of a {@code SELECT} into a plan over its sources' rows. An instance is used once. */
final class SelectPlanner {
    /** No result reaches so far within its memory. */
    private static final int FURTHEST_OFFSET = 1_000_000_000;

    private final SelectSyntax select;
    private final Sources sources;
    private final TermBinder terms;
    private final List<String> columns = new ArrayList<>();
    private final List<Term> outputs = new ArrayList<>();
    private final Map<Term, String> labels = new HashMap<>();

    SelectPlanner(SelectSyntax select, Sources sources) {
        this.select = select;
        this.sources = sources;
        this.terms = new TermBinder(sources, true);
    }

    SelectPlan plan(QueryPlans.PlanSource source, Condition where) {
        select.items().forEach(this::output);
        List<Term> groups =
                select.groupBy().stream().map(this::group).distinct().toList();
        var withAliases = new TermBinder(new AliasScope(), true);
        Term having = select.having() == null ? null : withAliases.term(select.having(), ValueType.BOOLEAN);
        List<Sort> sorts =
                select.orderBy().stream().map(item -> sort(item, withAliases)).toList();
        return new SelectPlan(
                source,
                sources.schema(),
                where,
                List.copyOf(columns),
                outputs,
                grouping(groups, having, sorts),
                sorts,
                count(select.offset(), "OFFSET", FURTHEST_OFFSET).orElse(0),
                count(select.limit(), "LIMIT", SelectPlan.NO_LIMIT).orElse(SelectPlan.NO_LIMIT));
    }

    /** Returns what a term of the plan is called: as it was written, unless it is a field or an aggregate of one. */
    String label(Term term) {
        return plainLabel(term).orElseGet(() -> labels.getOrDefault(term, ""));
    }

    private Optional<String> plainLabel(Term term) {
        if (term instanceof Term.Aggregation call
                && call.argument() instanceof Term.Column
                && !call.isDistinct()
                && call.filter().equals(Condition.ALWAYS)) {
            boolean countsRows =
                    call.function() == Aggregate.COUNT && call.argument().equals(SelectPlan.KEY);
            return Optional.of(call.function().name().toLowerCase(Locale.ROOT) + "("
                    + (countsRows ? "*" : sources.label(call.argument())) + ")");
        }
        return isPart(term) ? Optional.of(sources.label(term)) : Optional.empty();
    }

    private static boolean isPart(Term term) {
        return term instanceof Term.Column || term instanceof Term.Property;
    }

    private void output(SelectItem item) {
        Written written = item.written();
        List<Term> selected = written.expression() instanceof Asterisk star
                ? sources.star(star.qualifier())
                : List.of(
                        written.expression() instanceof Identifier id
                                        && terms.find(id.name()).isEmpty()
                                ? sources.property(id)
                                : term(written, terms));
        for (Term term : selected) {
            outputs.add(term);
            columns.add(item.alias() == null ? plainLabel(term).orElse(written.text()) : item.alias());
        }
    }

    private Term term(Written written, TermBinder binder) {
        Term term = binder.term(written.expression());
        labels.putIfAbsent(term, written.text());
        return term;
    }

    /** As in PostgreSQL, a field wins over an alias here, and an alias over a field in {@code ORDER BY}. */
    private Term group(Written written) {
        Expression expression = written.expression();
        boolean isField =
                expression instanceof Identifier id && sources.find(id.name()).isPresent();
        Term term = isField ? term(written, terms) : outputAt(expression).orElseGet(() -> term(written, terms));
        if (term.all().stream().anyMatch(Term.Aggregation.class::isInstance)) {
            throw QueryErrors.invalid(
                    "GROUP BY names an aggregate with " + expression.token().describe() + "; group by fields");
        }
        return term;
    }

    private Sort sort(OrderItem item, TermBinder binder) {
        Written written = item.written();
        Term term = item.parenthesized()
                ? term(written, binder)
                : outputAt(written.expression()).orElseGet(() -> term(written, binder));
        if (select.isDistinct() && !outputs.contains(term)) {
            throw QueryErrors.invalid("with DISTINCT, ORDER BY takes only what is selected; select "
                    + written.expression().token().describe() + " too");
        }
        return new Sort(term, item.descending(), item.nullsFirst());
    }

    /** Returns the output that a column's number or name stands for. */
    private Optional<Term> outputAt(Expression expression) {
        if (expression instanceof Literal) {
            int number =
                    count(expression, "a column's number", SelectPlan.NO_LIMIT).orElse(0);
            if (number < 1 || number > outputs.size()) {
                throw QueryErrors.invalid(
                        "there is no column of that number; give 1 to " + outputs.size() + ", or a name");
            }
            return Optional.of(declared(outputs.get(number - 1)));
        }
        return expression instanceof Identifier id ? outputNamed(id.name()) : Optional.empty();
    }

    private Optional<Term> outputNamed(String name) {
        List<Term> named = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).equals(name))
                .mapToObj(outputs::get)
                .distinct()
                .toList();
        if (named.size() > 1 && sources.isJoin()) {
            throw QueryErrors.invalid(QueryErrors.quote(name)
                    + " names several columns; put its source before it, or give the column's number");
        }
        return named.stream().findFirst().map(this::declared);
    }

    /** A property has no type, and so no order. */
    private Term declared(Term output) {
        if (output instanceof Term.Property property) {
            throw sources.unknown(property.path());
        }
        return output;
    }

    private @Nullable Grouping grouping(List<Term> given, @Nullable Term having, List<Sort> sorts) {
        List<Term> used = Stream.of(
                        outputs.stream(),
                        Stream.ofNullable(having),
                        sorts.stream().map(Sort::term))
                .<Term>flatMap(each -> each)
                .toList();
        List<Term.Aggregation> aggregates = used.stream()
                .flatMap(term -> term.all().stream())
                .filter(Term.Aggregation.class::isInstance)
                .map(Term.Aggregation.class::cast)
                .distinct()
                .toList();
        if (given.isEmpty() && aggregates.isEmpty() && having == null) {
            return select.isDistinct()
                    ? new Grouping(outputs.stream().distinct().toList(), List.of(), null, false)
                    : null;
        }
        var groups = new ArrayList<>(given);
        used.forEach(term -> checkGrouped(term, groups));
        return new Grouping(groups, aggregates, having, select.isDistinct());
    }

    /** Grouping by a source's key groups by all its fields, as a primary key does in PostgreSQL. */
    private void checkGrouped(Term term, List<Term> groups) {
        if (groups.contains(term) || term instanceof Term.Aggregation) {
            return;
        }
        if (!isPart(term)) {
            term.arguments().forEach(argument -> checkGrouped(argument, groups));
        } else if (groups.contains(sources.keyOf(term))) {
            groups.add(term);
        } else {
            throw QueryErrors.invalid("the field " + QueryErrors.quote(sources.label(declared(term)))
                    + " has no single value in a group; add it to GROUP BY, or put it in an aggregate such as min");
        }
    }

    /** Reads a number from 0 up, and caps it. As in PostgreSQL, a null is as if nothing were given. */
    private Optional<Integer> count(@Nullable Expression expression, String what, int cap) {
        if (expression == null) {
            return Optional.empty();
        }
        Object value =
                terms.term(expression, ValueType.NUMBER) instanceof Term.Constant constant ? constant.value() : "";
        if (value == null) {
            return Optional.empty();
        }
        BigDecimal number = Scalars.number(value.toString());
        if (number == null || number.signum() < 0 || number.stripTrailingZeros().scale() > 0) {
            throw QueryErrors.invalid(what + " is not a whole number from 0 up; give one");
        }
        return Optional.of(number.min(BigDecimal.valueOf(cap)).intValue());
    }

    /** In {@code HAVING} and within an expression of {@code ORDER BY}, a name that is no field may be a column's. */
    private final class AliasScope implements NameScope {
        @Override
        public Optional<Term> find(String name) {
            return sources.find(name).or(() -> outputNamed(name));
        }

        @Override
        public MillraceException unknown(String name) {
            return sources.unknown(name);
        }

        @Override
        public Instant now() {
            return sources.now();
        }

        @Override
        public NameScope withoutAliases() {
            return sources;
        }
    }
}

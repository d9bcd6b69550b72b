package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.Sources.Origin;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.internal.sql.Expression;
import dev.millrace.internal.sql.SelectSyntax;
import dev.millrace.internal.sql.TermBinder;
import dev.millrace.internal.term.Term;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.SortOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan for a statement with joins. The first source is read in pages, and the others by key.
 *
 * @param rows makes the result of the joined rows
 * @param firstWhere the part of the filter that the first source applies to its own documents
 * @param firstOrder the order of the first source's documents in which the result takes their rows; null if there is none
 */
record JoinPlan(
        SelectPlan rows,
        Sources sources,
        String firstQualifier,
        Condition firstWhere,
        @Nullable SortOrder firstOrder,
        List<Join> joins) {
    /**
     * One {@code JOIN}.
     *
     * @param key gives the key to look up, from the sources before
     * @param on what else {@code ON} demands
     * @param arrays the paths at which {@code on} is tested for each object, because the statement aggregates those
     */
    record Join(String qualifier, boolean isLeft, Term key, Condition on, List<String> arrays) {}

    static JoinPlan of(SelectSyntax select, Sources sources, SelectPlanner planner, QueryPlans.PlanSource source) {
        SelectPlan unfiltered = planner.plan(source, Condition.ALWAYS);
        Set<String> aggregated = unfiltered
                .groupedFields()
                .flatMap(field -> objectOf(field, sources))
                .collect(Collectors.toSet());
        List<Join> joins = IntStream.range(1, select.sources().size())
                .mapToObj(i -> join(select.sources().get(i), sources.upTo(i), i, aggregated))
                .toList();
        Set<String> unnested = joins.stream()
                .flatMap(join -> join.key.fields().stream())
                .map(sources::originOf)
                .filter(origin -> origin.source() == 0 && !origin.field().equals(Schema.KEY))
                .map(JoinPlan::firstStep)
                .collect(Collectors.toSet());
        var before = new ArrayList<Expression>();
        var after = new ArrayList<Expression>();
        for (Expression conjunct :
                select.where() == null ? List.<Expression>of() : select.where().conjuncts()) {
            List<Field> fields = fieldsOf(conjunct, sources).toList();
            List<Origin> named = fields.stream().map(sources::originOf).toList();
            boolean isOfFirst = named.stream().allMatch(origin -> origin.source() == 0);
            // A join takes an array of keys apart, and an aggregate one of objects. Only a plain test then holds for
            // the whole document if it does for a part.
            boolean isTakenApart = named.stream().map(JoinPlan::firstStep).anyMatch(unnested::contains)
                    || fields.stream()
                            .flatMap(field -> objectOf(field, sources))
                            .anyMatch(aggregated::contains);
            if (isOfFirst
                    && (!isTakenApart
                            || ConditionBinder.bind(List.of(conjunct), sources) instanceof Condition.FieldTest)) {
                before.add(conjunct);
            }
            if (!isOfFirst || isTakenApart) {
                after.add(conjunct);
            }
        }
        SelectPlan rows = unfiltered.filtered(ConditionBinder.bind(after, sources));
        SortOrder order = rows.seek()
                .map(Seek::order)
                .filter(given -> given.keys().stream()
                        .map(key -> sources.originOf(key.field()))
                        .allMatch(origin -> origin.source() == 0 && !unnested.contains(firstStep(origin))))
                .map(given -> given.map(field -> sources.originOf(field).field()))
                .orElse(null);
        return new JoinPlan(
                rows,
                sources,
                select.sources().get(0).qualifier(),
                ConditionBinder.bind(before, sources.ofFirst()),
                order,
                joins);
    }

    /** Returns whether one page of the first source, in the result's order, may be enough. */
    boolean triesFirstPage() {
        return firstOrder != null && rows.rowsNeeded() <= Limits.PAGE_ITEMS;
    }

    /** Plans a page of the first source, in the result's order or by key. */
    QueryPlan<Documents<Json>> firstPage(boolean inOrder, int limit, @Nullable String cursor) {
        return PagePlan.of(
                rows.source().forPage(inOrder, limit, cursor),
                sources.schemaOf(0),
                firstWhere,
                inOrder ? requireNonNull(firstOrder) : SortOrder.BY_KEY);
    }

    private static String firstStep(Origin origin) {
        return origin.field().name().split("\\.", 2)[0];
    }

    /** Returns the path of the document's property that a field lies within, which may be an array of objects. */
    private static Stream<String> objectOf(Field field, Sources sources) {
        String own = sources.originOf(field).field().name();
        int dot = own.indexOf('.');
        return dot < 0
                ? Stream.empty()
                : Stream.of(field.name().substring(0, field.name().length() - own.length() + dot));
    }

    private static Stream<Field> fieldsOf(Expression condition, Sources sources) {
        return condition
                .names()
                .flatMap(name -> sources.find(name).stream())
                .map(column -> column.fields().get(0));
    }

    private static Join join(SelectSyntax.Source written, Sources sources, int number, Set<String> aggregated) {
        Expression on = requireNonNull(written.on());
        var others = new ArrayList<>(on.conjuncts());
        for (int i = 0; i < others.size(); i++) {
            Optional<Term> key = keyIn(others.get(i), sources, number);
            if (key.isPresent()) {
                others.remove(i);
                List<String> arrays = others.stream()
                        .flatMap(other -> fieldsOf(other, sources))
                        .filter(field -> objectOf(field, sources).anyMatch(aggregated::contains))
                        .map(field -> field.name().substring(0, field.name().lastIndexOf('.')))
                        .distinct()
                        .toList();
                return new Join(
                        written.qualifier(),
                        written.isLeftJoin(),
                        key.get(),
                        ConditionBinder.bind(others, sources),
                        arrays);
            }
        }
        throw QueryErrors.invalid(
                "the JOIN with " + on.token().describe() + " is not by key; write ON field = " + written.qualifier()
                        + ".__key, with a field of an earlier source. To list the many rows of one, put the many after FROM");
    }

    /** Returns the other side, if a condition equates a source's key with something of the sources before it. */
    private static Optional<Term> keyIn(Expression condition, Sources sources, int number) {
        if (!(condition instanceof Expression.Operation equation)
                || !equation.operator().equals("=")) {
            return Optional.empty();
        }
        List<Term> sides = equation.operands().stream()
                .map(new TermBinder(sources, false)::term)
                .toList();
        int key = sides.indexOf(sources.keyOf(number));
        return key < 0
                ? Optional.empty()
                : Optional.of(sides.get(1 - key))
                        .filter(other -> other.fields().stream()
                                .allMatch(field -> sources.originOf(field).source() < number));
    }
}

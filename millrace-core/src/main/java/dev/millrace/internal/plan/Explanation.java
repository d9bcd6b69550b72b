package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.term.Term;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Says in words how a plan runs, for {@code EXPLAIN}. */
final class Explanation {
    private Explanation() {}

    /** @param access the first steps, which say where the rows come from */
    static Rows of(List<String> access, SelectPlan plan, Function<Term, String> label) {
        var steps = new ArrayList<>(access);
        addFilter(steps, plan.where());
        SelectPlan.Grouping grouping = plan.grouping();
        if (grouping != null) {
            steps.add(grouping.groups().isEmpty() ? "aggregate all" : "group by " + labels(grouping.groups(), label));
            if (grouping.having() != null) {
                steps.add("filter by HAVING");
            }
            if (grouping.isDistinct()) {
                steps.add("drop repeated rows");
            }
        }
        if (!plan.totalOrder().isEmpty()) {
            steps.add("order by " + labels(plan.totalOrder(), sort -> label.apply(sort.term()) + direction(sort)));
        }
        if (plan.offset() > 0) {
            steps.add("offset " + plan.offset());
        }
        if (plan.limit() < SelectPlan.NO_LIMIT) {
            steps.add("limit " + plan.limit());
        }
        return new Rows(List.of("plan"), steps.stream().map(List::<Object>of).toList(), 0);
    }

    static List<String> joinSteps(JoinPlan plan, JoinSource first, List<String> names) {
        var steps =
                new ArrayList<>(List.of(first.explain(plan.firstPage(plan.triesFirstPage(), Limits.PAGE_ITEMS, null))));
        addFilter(steps, plan.firstWhere());
        for (int i = 0; i < plan.joins().size(); i++) {
            steps.add((plan.joins().get(i).isLeft() ? "left join " : "join ") + names.get(i + 1) + " by key");
        }
        return steps;
    }

    private static void addFilter(List<String> steps, Condition where) {
        if (!where.equals(Condition.ALWAYS)) {
            steps.add("filter by WHERE");
        }
    }

    private static String direction(SelectPlan.Sort sort) {
        return (sort.descending() ? " desc" : "")
                + (sort.nullsFirst() == sort.descending() ? "" : sort.nullsFirst() ? " nulls first" : " nulls last");
    }

    private static <T> String labels(List<T> items, Function<T, String> label) {
        return items.stream().map(label).collect(Collectors.joining(", "));
    }
}

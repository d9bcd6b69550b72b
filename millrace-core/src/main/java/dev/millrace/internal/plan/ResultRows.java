package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueOrder;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** The rows of a statement's result, kept in order and within its limit as they come. */
final class ResultRows {
    private final SelectPlan plan;
    private final List<SortOrder> orders;
    private final TopN<Line> top;

    private record Line(List<Object> sortValues, List<Object> cells) {}

    ResultRows(SelectPlan plan) {
        this.plan = plan;
        this.orders = plan.totalOrder().stream().map(SelectPlan.Sort::order).toList();
        this.top = new TopN<>(
                this::compare,
                plan.limit(),
                SelectPlan.MEMORY_BYTES,
                line -> ValueOrder.weight(line.sortValues()) + ValueOrder.weight(line.cells()));
    }

    /**
     * @param sortValues one for each step of the plan's total order
     * @param cells asked for only if the row is kept
     */
    void add(List<Object> sortValues, Supplier<List<Object>> cells) {
        if (!top.turnsAway(new Line(sortValues, List.of()))) {
            top.add(new Line(sortValues, cells.get()));
        }
    }

    byte[] encode() {
        return top.encode((out, line) -> out.value(line.sortValues()).value(line.cells()));
    }

    void merge(byte[] encoded) {
        top.merge(encoded, in -> new Line(in.values(), in.values()));
    }

    Rows result() {
        int rows = top.items().size();
        if (rows > Limits.SQL_ROWS || (top.isCut() && rows < plan.limit())) {
            throw QueryErrors.invalid(
                    "the result has over 100,000 rows or 128 MiB; narrow it with WHERE or LIMIT, or page"
                            + " through the documents with a cursor");
        }
        return new Rows(
                plan.columns(),
                top.items().stream()
                        .map(line -> Collections.unmodifiableList(line.cells()))
                        .toList(),
                0);
    }

    private int compare(Line left, Line right) {
        for (int step = 0; step < orders.size(); step++) {
            int order = orders.get(step)
                    .compare(left.sortValues().get(step), right.sortValues().get(step));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}

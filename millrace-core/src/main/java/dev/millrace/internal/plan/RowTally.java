package dev.millrace.internal.plan;

import dev.millrace.query.Rows;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the result of a statement that gives a row for each document. */
final class RowTally implements Tally<Rows> {
    private final Predicate<QueryRow> matcher;
    private final List<Function<QueryRow, @Nullable Object>> sortValues = new ArrayList<>();
    private final List<Function<QueryRow, @Nullable Object>> cells = new ArrayList<>();
    private final ResultRows lines;

    RowTally(SelectPlan plan) {
        this.matcher = plan.selection().matcher();
        this.lines = new ResultRows(plan);
        for (SelectPlan.Sort sort : plan.totalOrder()) {
            sortValues.add(plan.schema().reader(sort.term().field()).andThen(sort.order()::sortValue));
        }
        for (SelectTerm output : plan.outputs()) {
            cells.add(plan.schema().reader(output.field()).andThen(RowTally::cell));
        }
    }

    @Override
    public void add(QueryRow row) {
        if (matcher.test(row)) {
            lines.add(read(sortValues, row), () -> read(cells, row));
        }
    }

    @Override
    public byte[] encode() {
        return lines.encode();
    }

    @Override
    public void merge(byte[] encoded) {
        lines.merge(encoded);
    }

    @Override
    public Rows result() {
        return lines.result();
    }

    private static List<Object> read(List<Function<QueryRow, @Nullable Object>> readers, QueryRow row) {
        var read = new ArrayList<@Nullable Object>(readers.size());
        readers.forEach(reader -> read.add(reader.apply(row)));
        return read;
    }

    private static @Nullable Object cell(List<Object> values) {
        return values.isEmpty() ? null : values.size() == 1 ? values.get(0) : List.copyOf(values);
    }
}

package dev.millrace.internal.plan;

import dev.millrace.internal.term.RowMemory;
import dev.millrace.internal.term.Term;
import dev.millrace.internal.term.TermReader;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.SortKey;
import dev.millrace.spi.query.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the result of a statement that gives a row for each document. */
final class RowTally implements Tally<Rows> {
    private final Predicate<QueryRow> matcher;
    private final List<Function<QueryRow, @Nullable Object>> sortReaders = new ArrayList<>();
    private final List<Function<QueryRow, @Nullable Object>> cellReaders = new ArrayList<>();
    private final RowMemory memory = new RowMemory();
    private final ResultRows rows;

    RowTally(SelectPlan plan) {
        this.matcher = Conditions.matcher(plan.schema(), plan.where());
        this.rows = new ResultRows(plan);
        for (SelectPlan.Sort sort : plan.totalOrder()) {
            var reader = new TermReader(plan.schema(), sort.term());
            SortKey key = sort.key();
            sortReaders.add(row -> key.sortValue(reader.values(row, memory)));
        }
        for (Term output : plan.outputs()) {
            var reader = new TermReader(plan.schema(), output);
            cellReaders.add(row -> cell(reader.values(row, memory)));
        }
    }

    @Override
    public boolean add(QueryRow row) {
        return !matcher.test(row) || rows.add(read(sortReaders, row), () -> read(cellReaders, row));
    }

    @Override
    public byte[] encode() {
        return rows.encode();
    }

    @Override
    public void merge(byte[] encoded) {
        rows.merge(encoded);
    }

    @Override
    public Rows result() {
        return rows.result();
    }

    private List<Object> read(List<Function<QueryRow, @Nullable Object>> readers, QueryRow row) {
        var read = new ArrayList<@Nullable Object>(readers.size());
        for (Function<QueryRow, @Nullable Object> reader : readers) {
            Object value = reader.apply(row);
            memory.hold(value);
            read.add(value);
        }
        memory.release();
        return read;
    }

    private static @Nullable Object cell(List<Object> values) {
        return values.isEmpty() ? null : values.size() == 1 ? values.get(0) : List.copyOf(values);
    }
}

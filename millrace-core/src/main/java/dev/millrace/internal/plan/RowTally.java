package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers a statement's rows, in order and within its limit: one for each document, or those of a {@link GroupTally}. */
final class RowTally implements Tally<Rows> {
    private final SelectPlan plan;
    private final Predicate<QueryRow> matcher;
    private final List<Function<QueryRow, @Nullable Object>> sortReaders = new ArrayList<>();
    private final List<Function<QueryRow, @Nullable Object>> cellReaders = new ArrayList<>();
    private final TopN<List<Object>, List<Object>> rows;

    RowTally(SelectPlan plan) {
        this.plan = plan;
        this.matcher = Conditions.matcher(plan.schema(), plan.where());
        this.rows = new TopN<>(
                SelectPlan.comparator(plan.totalOrder()),
                plan.limit(),
                SelectPlan.MEMORY_BYTES,
                (sortValues, cells) -> ValueOrder.weight(sortValues) + ValueOrder.weight(cells),
                (sortValues, cells) -> Footprint.of(sortValues) + Footprint.of(cells));
        for (SelectPlan.SortKey sort : plan.totalOrder()) {
            sortReaders.add(plan.schema()
                    .reader(sort.term().field())
                    .andThen(sort.order().keys().get(0)::sortValue));
        }
        for (SelectTerm output : plan.outputs()) {
            cellReaders.add(plan.schema().reader(output.field()).andThen(RowTally::cell));
        }
    }

    @Override
    public boolean add(QueryRow row) {
        return !matcher.test(row) || add(read(sortReaders, row), () -> read(cellReaders, row));
    }

    /** Adds a row with one sort value for each key of the plan's total order. Its cells are computed if it is kept. */
    boolean add(List<Object> sortValues, Supplier<List<Object>> cells) {
        return rows.offer(sortValues, cells);
    }

    @Override
    public byte[] encode() {
        return rows.encode(ValueWriter::value, ValueWriter::value);
    }

    @Override
    public void merge(byte[] encoded) {
        rows.merge(encoded, ValueReader::values, ValueReader::values);
    }

    @Override
    public Rows result() {
        Collection<List<Object>> kept = rows.entries().values();
        if (kept.size() > Limits.SQL_ROWS || (rows.isTruncated() && kept.size() < plan.limit())) {
            throw QueryErrors.invalid("the result has over 100,000 rows or 128 MiB; narrow it with WHERE or LIMIT, or"
                    + " page through the documents with a cursor");
        }
        rows.keepAlone();
        return new Rows(
                plan.columns(), kept.stream().map(Collections::unmodifiableList).toList(), 0);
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

package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The plan for an SQL statement.
 *
 * @param columns the names of the outputs
 * @param groups the fields after {@code GROUP BY}
 * @param sorts the steps after {@code ORDER BY}
 * @param limit at most {@link #NO_LIMIT}
 */
record SelectPlan(
        Selection selection,
        List<String> columns,
        List<SelectTerm> outputs,
        List<SelectTerm> groups,
        List<Sort> sorts,
        int limit)
        implements QueryPlan<Rows> {

    /** One row more than a result may have, which is enough to know that it has too many. */
    static final int NO_LIMIT = Limits.SQL_ROWS + 1;

    /** Of a result, or of the groups behind it. */
    static final long MEMORY_BYTES = 128L << 20;

    record Sort(SelectTerm term, boolean descending) {
        SortOrder order() {
            return new SortOrder(term.field(), descending);
        }
    }

    static SelectPlan read(Selection selection, ValueReader in) {
        Supplier<SelectTerm> term = () -> SelectTerm.read(in, selection.schema());
        return new SelectPlan(
                selection,
                in.each(in::text),
                in.each(term),
                in.each(term),
                in.each(() -> new Sort(term.get(), in.flag())),
                (int) in.count());
    }

    @Override
    public byte[] encode() {
        ValueWriter out = QueryPlans.begin(QueryPlans.SELECT, selection);
        out.each(columns, out::value).each(outputs, term -> term.write(out)).each(groups, term -> term.write(out));
        out.each(sorts, sort -> {
            sort.term().write(out);
            out.value(sort.descending());
        });
        return out.count(limit).toBytes();
    }

    @Override
    public Schema schema() {
        return selection.schema();
    }

    @Override
    public Condition where() {
        return selection.where();
    }

    @Override
    public Tally<Rows> tally() {
        return isGrouped() ? new GroupTally(this) : new RowTally(this);
    }

    boolean isGrouped() {
        return !groups.isEmpty() || terms().anyMatch(term -> term.aggregate() != null);
    }

    /** Returns all that is selected or sorted by. */
    Stream<SelectTerm> terms() {
        return Stream.concat(outputs.stream(), sorts.stream().map(Sort::term));
    }

    /** Returns the sorts, and after them what breaks every tie: the groups' values, or else the key. */
    List<Sort> totalOrder() {
        var steps = new ArrayList<>(sorts);
        (isGrouped() ? groups : List.of(SelectTerm.of(Schema.KEY))).forEach(term -> steps.add(new Sort(term, false)));
        return steps;
    }
}

package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The plan for an SQL statement.
 *
 * @param columns the names of the outputs
 * @param groups the fields after {@code GROUP BY}
 * @param sorts the keys after {@code ORDER BY}
 * @param limit at most {@link #NO_LIMIT}
 */
record SelectPlan(
        QueryPlans.PlanSource source,
        @Override Schema schema,
        @Override Condition where,
        List<String> columns,
        List<SelectTerm> outputs,
        List<SelectTerm> groups,
        List<SortKey> sorts,
        int limit)
        implements QueryPlan<Rows> {

    /** One row more than a result may have, which is enough to know that it has too many. */
    static final int NO_LIMIT = Limits.SQL_ROWS + 1;

    /** The most memory that a result, or the groups behind it, may take. */
    static final long MEMORY_BYTES = 128L << 20;

    record SortKey(SelectTerm term, boolean descending) {
        SortOrder order() {
            return new SortOrder(term.field(), descending);
        }
    }

    /** Returns the order of lists that hold one value for each of these keys. */
    static Comparator<List<Object>> comparator(List<SortKey> keys) {
        List<SortOrder> orders = keys.stream().map(SortKey::order).toList();
        return (left, right) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < orders.size(); i++) {
                order = orders.get(i).compare(left.get(i), right.get(i));
            }
            return order;
        };
    }

    @Override
    public byte[] encode() {
        return source.encode();
    }

    @Override
    public Optional<Seek> seek() {
        return isGrouped() || sorts.size() > 1
                ? Optional.empty()
                : Optional.of(new Seek(totalOrder().get(0).order(), null, null, limit));
    }

    @Override
    public Tally<Rows> tally() {
        return new BoundedTally<>(() -> isGrouped() ? new GroupTally(this) : new RowTally(this));
    }

    boolean isGrouped() {
        return !groups.isEmpty() || terms().anyMatch(SelectTerm::isAggregate);
    }

    /** Returns all that is selected or sorted by. */
    Stream<SelectTerm> terms() {
        return Stream.concat(outputs.stream(), sorts.stream().map(SortKey::term));
    }

    /** Returns what tells any two rows apart: the groups' values, or else the key. */
    List<SortKey> tieBreakers() {
        List<SelectTerm> terms = isGrouped() ? groups : List.of(SelectTerm.of(Schema.KEY));
        return terms.stream().map(term -> new SortKey(term, false)).toList();
    }

    List<SortKey> totalOrder() {
        return Stream.concat(sorts.stream(), tieBreakers().stream()).toList();
    }
}

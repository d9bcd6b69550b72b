package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.term.Term;
import dev.millrace.query.Field;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.SortKey;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan for an SQL statement.
 *
 * @param columns the names of the outputs
 * @param grouping null if each document gives a row
 * @param sorts the keys after {@code ORDER BY}
 * @param limit at most {@link #NO_LIMIT}
 */
record SelectPlan(
        QueryPlans.PlanSource source,
        @Override Schema schema,
        @Override Condition where,
        List<String> columns,
        List<Term> outputs,
        @Nullable Grouping grouping,
        List<Sort> sorts,
        int offset,
        int limit)
        implements QueryPlan<Rows> {
    /** One row more than a result may have, which is enough to know that it has too many. */
    static final int NO_LIMIT = Limits.SQL_ROWS + 1;

    /** The most memory that a result, or the groups behind it, may take. */
    static final long MEMORY_BYTES = 128L << 20;

    static final Term KEY = new Term.Column(Schema.KEY);

    /**
     * How rows are gathered into groups.
     *
     * @param aggregates all that the statement uses, each once
     * @param isDistinct whether groups with equal outputs give one row
     */
    record Grouping(
            List<Term> groups,
            List<Term.Aggregation> aggregates,
            @Nullable Term having,
            boolean isDistinct) {}

    record Sort(Term term, boolean descending, boolean nullsFirst) {
        static List<Sort> ascending(List<Term> terms) {
            return terms.stream().map(term -> new Sort(term, false, false)).toList();
        }

        /** Returns how its values compare. The field means something only if the term is one. */
        SortKey key() {
            return new SortKey(
                    term instanceof Term.Column column ? column.field() : Schema.KEY, descending, nullsFirst);
        }
    }

    /** Returns the order of lists that hold one value for each of these sorts. */
    static Comparator<List<Object>> comparator(List<Sort> sorts) {
        List<SortKey> keys = sorts.stream().map(Sort::key).toList();
        return (left, right) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < keys.size(); i++) {
                order = keys.get(i).compare(left.get(i), right.get(i));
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
        boolean isByFields = grouping == null
                && sorts.size() <= SortOrder.MAX_KEYS
                && sorts.stream().allMatch(sort -> sort.term instanceof Term.Column);
        return isByFields
                ? Optional.of(new Seek(
                        new SortOrder(totalOrder().stream().map(Sort::key).toList()), null, null, rowsNeeded()))
                : Optional.empty();
    }

    @Override
    public Tally<Rows> tally() {
        return new BoundedTally<>(() -> grouping == null ? new RowTally(this) : new GroupTally(this, grouping));
    }

    SelectPlan filtered(Condition filter) {
        return new SelectPlan(source, schema, filter, columns, outputs, grouping, sorts, offset, limit);
    }

    /** Returns the fields that are grouped by or aggregated. */
    Stream<Field> groupedFields() {
        return Stream.ofNullable(grouping)
                .flatMap(given -> Stream.concat(given.groups.stream(), given.aggregates.stream()))
                .flatMap(term -> term.fields().stream());
    }

    /** Returns how many of the first rows it takes to give the result. */
    int rowsNeeded() {
        return limit == 0 ? 0 : offset + limit;
    }

    /** Returns the sorts, and then what tells any two rows apart. */
    List<Sort> totalOrder() {
        List<Term> tieBreakers = grouping == null ? List.of(KEY) : grouping.isDistinct ? outputs : grouping.groups;
        return Stream.concat(sorts.stream(), Sort.ascending(tieBreakers).stream())
                .toList();
    }
}

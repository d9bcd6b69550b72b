package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.Aggregate.Accumulator;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.DocumentRow;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the result of a statement with aggregates or {@code GROUP BY}. A document with several values in a grouped
 * field counts once in the group of each. So does each object of an array that the {@link Unnesting} takes apart.
 *
 * <p>Past the limit on groups it discards them all and sets a flag. Only {@link #result} throws, so that the error
 * reaches the caller and does not arise on some other member.
 */
final class GroupTally implements Tally<Rows> {
    private static final int BYTES_OF_AN_AGGREGATE = 32;
    private static final int BYTES_OF_A_SET_ELEMENT = 48;

    private final SelectPlan plan;
    private final Predicate<QueryRow> matcher;
    private final List<SelectTerm> aggregates;
    private final List<Function<QueryRow, List<Object>>> groupReaders;
    private final List<Function<QueryRow, List<Object>>> aggregateReaders;
    private final TreeMap<List<Object>, List<Accumulator>> groups;
    private final Unnesting unnesting;
    /** For each aggregate, the index of its field among the grouped ones; -1 if it has none. */
    private final int[] groupedAt;

    private final ReadScope scope = ReadScope.current();

    private long bytes;

    /** What the groups have taken of the read's memory. */
    private long held;

    private boolean overflowed;

    GroupTally(SelectPlan plan) {
        this.plan = plan;
        this.matcher = Conditions.matcher(plan.schema(), plan.where());
        this.groups = new TreeMap<>(SelectPlan.comparator(plan.tieBreakers()));
        this.aggregates =
                plan.terms().filter(SelectTerm::isAggregate).distinct().toList();
        this.groupReaders = readers(plan.groups());
        this.aggregateReaders = readers(aggregates);
        this.unnesting = new Unnesting(plan);
        this.groupedAt = aggregates.stream()
                .mapToInt(term -> plan.groups().indexOf(SelectTerm.of(term.field())))
                .toArray();
        if (plan.groups().isEmpty()) {
            group(List.of());
        }
    }

    @Override
    public boolean add(QueryRow row) {
        if (overflowed) {
            return true;
        }
        if (unnesting.appliesTo(row)) {
            addUnnested(row);
        } else if (matcher.test(row)) {
            forEachGroup(row, new ArrayList<>(groupReaders.size()), group -> accumulate(row, true, group));
        }
        return true;
    }

    private void addUnnested(QueryRow row) {
        Map<List<Object>, Set<FieldValues>> taken = new TreeMap<>(groups.comparator());
        boolean fits = unnesting.forEach(row, combination -> {
            scope.worked(combination.objects().size());
            if (!overflowed && matcher.test(combination)) {
                forEachGroup(combination, new ArrayList<>(groupReaders.size()), group -> {
                    Set<FieldValues> known = taken.computeIfAbsent(new ArrayList<>(group), first -> new HashSet<>());
                    for (DocumentRow object : combination.objects()) {
                        // The document itself comes first in every combination.
                        boolean isDocument = known.isEmpty();
                        if (!overflowed && known.add(object.fields())) {
                            scope.memory().add(isDocument ? 2 * Footprint.ENTRY_BYTES : BYTES_OF_A_SET_ELEMENT);
                            accumulate(object, isDocument, group);
                        }
                    }
                });
            }
        });
        for (Set<FieldValues> known : taken.values()) {
            scope.memory()
                    .add(
                            known.isEmpty()
                                    ? 0
                                    : -2L * Footprint.ENTRY_BYTES - (known.size() - 1L) * BYTES_OF_A_SET_ELEMENT);
        }
        overflowed |= !fits;
    }

    @Override
    public byte[] encode() {
        var out = new ValueWriter().value(overflowed);
        out.each(groups.entrySet(), group -> {
            out.value(group.getKey());
            group.getValue().forEach(accumulator -> accumulator.write(out));
        });
        return out.toBytes();
    }

    @Override
    public void merge(byte[] encoded) {
        var in = new ValueReader(encoded);
        overflowed |= in.flag();
        for (long left = in.count(); left > 0 && !overflowed; left--) {
            for (Accumulator accumulator : group(in.values())) {
                bytes += accumulator.merge(in);
            }
            checkSize();
        }
    }

    @Override
    public Rows result() {
        if (overflowed) {
            throw QueryErrors.invalid("there are over 100,000 groups, they take over 128 MiB, or one document's arrays"
                    + " combine in over 2,000,000 ways; narrow the statement with WHERE, or name fewer fields");
        }
        var rows = new RowTally(plan);
        List<SelectTerm> sorted =
                plan.totalOrder().stream().map(SelectPlan.SortKey::term).toList();
        groups.forEach((values, accumulators) ->
                rows.add(cells(sorted, values, accumulators), () -> cells(plan.outputs(), values, accumulators)));
        return rows.result();
    }

    /** @param withKey false for an object within a document, which {@code count(*)} does not count */
    private void accumulate(QueryRow row, boolean withKey, List<Object> group) {
        List<Accumulator> accumulators = group(group);
        for (int i = 0; i < accumulators.size(); i++) {
            if (withKey || !aggregates.get(i).field().equals(Schema.KEY)) {
                for (Object value : aggregateReaders.get(i).apply(row)) {
                    scope.worked(1);
                    // A grouped field's other values belong to other groups.
                    if (groupedAt[i] < 0 || ValueOrder.NULLS_LAST.compare(value, group.get(groupedAt[i])) == 0) {
                        bytes += accumulators.get(i).add(1, value);
                    }
                }
            }
        }
        checkSize();
    }

    /** Passes on each of a row's groups that begins with the values chosen so far. */
    private void forEachGroup(QueryRow row, List<Object> chosen, Consumer<List<Object>> receiver) {
        if (chosen.size() == groupReaders.size()) {
            receiver.accept(chosen);
            return;
        }
        for (Object value : distinctOrNull(groupReaders.get(chosen.size()).apply(row))) {
            if (!overflowed) {
                scope.worked(1);
                chosen.add(value);
                forEachGroup(row, chosen, receiver);
                chosen.remove(chosen.size() - 1);
            }
        }
    }

    private List<Accumulator> group(List<Object> values) {
        List<Accumulator> accumulators = groups.get(values);
        if (accumulators == null) {
            accumulators = aggregates.stream()
                    .map(term -> new Accumulator(requireNonNull(term.aggregate())))
                    .toList();
            groups.put(values.stream().map(GroupTally::canonical).toList(), accumulators);
            bytes += ValueOrder.weight(values) + (long) BYTES_OF_AN_AGGREGATE * aggregates.size();
        }
        return accumulators;
    }

    private void checkSize() {
        if (groups.size() > Limits.SQL_ROWS || bytes > SelectPlan.MEMORY_BYTES) {
            overflowed = true;
            groups.clear();
        }
        // A weight leaves out headers, and counts a character as one byte.
        long footprint = overflowed ? 0 : 2 * bytes + (long) Footprint.ENTRY_BYTES * groups.size();
        if (footprint != held) {
            scope.memory().add(footprint - held);
            held = footprint;
        }
    }

    private List<Object> cells(List<SelectTerm> terms, List<Object> values, List<Accumulator> accumulators) {
        return terms.stream()
                .map(term -> term.aggregate() == null
                        ? values.get(plan.groups().indexOf(term))
                        : accumulators.get(aggregates.indexOf(term)).result())
                .toList();
    }

    private List<Function<QueryRow, List<Object>>> readers(List<SelectTerm> terms) {
        return terms.stream().map(term -> plan.schema().reader(term.field())).toList();
    }

    private static Collection<Object> distinctOrNull(List<Object> values) {
        if (values.size() <= 1) {
            return values.isEmpty() ? Collections.singletonList(null) : values;
        }
        return ValueOrder.distinct(values);
    }

    /** The group of 5 and 5.0 is called 5, whichever came first. */
    private static @Nullable Object canonical(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            BigDecimal stripped = number.stripTrailingZeros();
            return stripped.setScale(Math.max(stripped.scale(), 0), RoundingMode.UNNECESSARY);
        }
        return value;
    }
}

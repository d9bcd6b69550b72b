package dev.millrace.internal.plan;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.term.Evaluator;
import dev.millrace.internal.term.RowMemory;
import dev.millrace.internal.term.Term;
import dev.millrace.internal.term.TermReader;
import dev.millrace.internal.term.UnnestedRow;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the result of a statement with aggregates, {@code GROUP BY} or {@code DISTINCT}. A document with several values in a grouped
 * term counts once in the group of each. So does each object of an array that the {@link Unnesting} takes apart.
 *
 * <p>Past the limit on groups it discards them all and sets a flag, and {@link #result} throws.
 */
final class GroupTally implements Tally<Rows> {
    private static final int BYTES_OF_AN_AGGREGATE = 32;

    private final SelectPlan plan;
    private final SelectPlan.Grouping grouping;
    private final Predicate<QueryRow> matcher;
    private final List<TermReader> groupReaders;
    private final List<Input> inputs;
    private final TreeMap<List<Object>, List<Accumulator>> groups;
    private final Unnesting unnesting;
    private final ReadScope scope = ReadScope.current();
    private final RowMemory memory = new RowMemory();
    private long bytes;

    /** What the groups have taken of the read's memory. */
    private long held;

    private boolean overflowed;

    /**
     * What feeds one aggregate.
     *
     * @param filter null if it has none
     * @param groupedAt the index of its argument among the grouped terms; -1 if that is none of them
     */
    private record Input(TermReader reader, @Nullable Predicate<QueryRow> filter, int groupedAt) {
        boolean takes(QueryRow row) {
            return filter == null || filter.test(row);
        }
    }

    /** Some objects of a document, whose values an aggregate of a group has had. */
    private record Taken(Accumulator accumulator, List<FieldValues> objects) {}

    GroupTally(SelectPlan plan, SelectPlan.Grouping grouping) {
        Schema schema = plan.schema();
        this.plan = plan;
        this.grouping = grouping;
        this.matcher = Conditions.matcher(schema, plan.where());
        this.groups = new TreeMap<>(SelectPlan.comparator(SelectPlan.Sort.ascending(grouping.groups())));
        this.groupReaders = grouping.groups().stream()
                .map(term -> new TermReader(schema, term))
                .toList();
        this.inputs = grouping.aggregates().stream()
                .map(term -> new Input(
                        new TermReader(schema, term.argument()),
                        term.filter().equals(Condition.ALWAYS) ? null : Conditions.matcher(schema, term.filter()),
                        grouping.groups().indexOf(term.argument())))
                .toList();
        this.unnesting = new Unnesting(plan, grouping);
        if (grouping.groups().isEmpty()) {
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
            forEachGroup(row, group -> accumulate(row, group));
        }
        return true;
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
                accumulator.merge(in, this::grow);
            }
        }
    }

    @Override
    public Rows result() {
        if (overflowed) {
            throw QueryErrors.invalid(
                    "there are over 100,000 groups or distinct rows, or with their distinct values they take over 128 MiB; narrow the statement with WHERE, or name fewer fields");
        }
        List<Term> known = Stream.concat(grouping.groups().stream(), grouping.aggregates().stream())
                .toList();
        Evaluator having = grouping.having() == null ? null : new Evaluator(grouping.having(), known);
        List<Evaluator> sorts = plan.totalOrder().stream()
                .map(sort -> new Evaluator(sort.term(), known))
                .toList();
        List<Evaluator> outputs =
                plan.outputs().stream().map(term -> new Evaluator(term, known)).toList();
        var rows = new ResultRows(plan);
        groups.forEach((group, accumulators) -> {
            var values = new ArrayList<@Nullable Object>(group);
            accumulators.forEach(accumulator -> values.add(accumulator.result()));
            if (having == null || Boolean.TRUE.equals(having.apply(values))) {
                List<Object> place = cells(sorts, values);
                if (!grouping.isDistinct() || !rows.has(place)) {
                    rows.add(place, () -> cells(outputs, values));
                }
            }
        });
        return rows.result();
    }

    private void accumulate(QueryRow row, List<Object> group) {
        List<Accumulator> accumulators = group(group);
        for (int i = 0; i < inputs.size(); i++) {
            Input input = inputs.get(i);
            Accumulator accumulator = accumulators.get(i);
            if (input.takes(row)) {
                input.reader.forEach(row, value -> feed(accumulator, input, group, value));
            }
        }
    }

    private void addUnnested(QueryRow row) {
        var taken = new HashSet<Taken>();
        unnesting.forEach(row, combination -> {
            scope.worked(1);
            if (matcher.test(combination)) {
                forEachGroup(combination, group -> accumulateNew(combination, group, taken));
            }
            return !overflowed;
        });
        scope.memory().add(-(long) Footprint.ENTRY_BYTES * taken.size());
    }

    private void accumulateNew(UnnestedRow row, List<Object> group, Set<Taken> taken) {
        List<Accumulator> accumulators = group(group);
        for (int i = 0; i < inputs.size(); i++) {
            Input input = inputs.get(i);
            Accumulator accumulator = accumulators.get(i);
            Predicate<List<FieldValues>> isNew = objects -> {
                scope.worked(1);
                boolean added = taken.add(new Taken(accumulator, objects));
                scope.memory().add(added ? Footprint.ENTRY_BYTES : 0);
                return added;
            };
            if (input.takes(row)) {
                input.reader.forEachNew(row, isNew, value -> feed(accumulator, input, group, value));
            }
        }
    }

    /** Returns whether there is room for more. */
    private boolean feed(Accumulator accumulator, Input input, List<Object> group, Object value) {
        // A grouped term's other values belong to other groups.
        boolean belongs = input.groupedAt < 0 || ValueOrder.NULLS_LAST.compare(value, group.get(input.groupedAt)) == 0;
        grow(belongs && !overflowed ? accumulator.add(value) : 0);
        return !overflowed;
    }

    private void forEachGroup(QueryRow row, Consumer<List<Object>> receiver) {
        var choices = new ArrayList<Collection<Object>>(groupReaders.size());
        for (TermReader reader : groupReaders) {
            List<Object> values = reader.values(row, memory);
            memory.hold(values);
            choices.add(
                    values.size() > 1
                            ? ValueOrder.distinct(values)
                            : values.isEmpty() ? Collections.singletonList(null) : values);
        }
        choose(choices, new ArrayList<>(choices.size()), receiver);
        memory.release();
    }

    /** Passes on each group that begins with the values chosen so far. */
    private void choose(List<Collection<Object>> choices, List<Object> chosen, Consumer<List<Object>> receiver) {
        if (chosen.size() == choices.size()) {
            receiver.accept(chosen);
            return;
        }
        for (Object value : choices.get(chosen.size())) {
            if (!overflowed) {
                scope.worked(1);
                chosen.add(value);
                choose(choices, chosen, receiver);
                chosen.remove(chosen.size() - 1);
            }
        }
    }

    private List<Accumulator> group(List<Object> values) {
        List<Accumulator> accumulators = groups.get(values);
        if (accumulators == null) {
            accumulators = grouping.aggregates().stream().map(Accumulator::new).toList();
            // The group of 5 and 5.0 is called 5, whichever came first.
            groups.put(
                    values.stream()
                            .map(value -> value instanceof BigDecimal number ? Scalars.canonical(number) : value)
                            .toList(),
                    accumulators);
            grow(ValueOrder.weight(values) + (long) BYTES_OF_AN_AGGREGATE * inputs.size());
        }
        return accumulators;
    }

    private void grow(long more) {
        scope.worked(1);
        if (more == 0) {
            return;
        }
        bytes += more;
        if (overflowed || groups.size() > Limits.SQL_ROWS || bytes > SelectPlan.MEMORY_BYTES) {
            overflowed = true;
            groups.clear();
        }
        // A weight leaves out headers, and counts a character as one byte.
        long footprint = overflowed ? 0 : 2 * bytes + (long) Footprint.ENTRY_BYTES * groups.size();
        scope.memory().add(footprint - held);
        held = footprint;
    }

    private List<Object> cells(List<Evaluator> terms, List<@Nullable Object> values) {
        var cells = new ArrayList<@Nullable Object>(terms.size());
        for (Evaluator term : terms) {
            Object cell = term.apply(values);
            memory.hold(cell);
            cells.add(cell);
        }
        memory.release();
        return cells;
    }
}

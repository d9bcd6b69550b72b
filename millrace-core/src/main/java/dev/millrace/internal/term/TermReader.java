package dev.millrace.internal.term;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a term's values from rows. A term has a value for each way to choose one element from the arrays that it names, and the
 * fields of one object stay together. Nulls are left out. It belongs to the read that made it, and is for one thread at a time.
 */
public final class TermReader {
    private final ReadScope scope = ReadScope.current();
    private final Schema schema;
    private final Term term;
    private final List<Function<QueryRow, List<Object>>> inputs;
    private final Evaluator evaluator;
    private final Set<String> paths;

    /** Takes a term that holds no aggregate. */
    public TermReader(Schema schema, Term term) {
        this.schema = schema;
        this.term = term;
        List<Field> fields = term.fields();
        this.inputs = term instanceof Term.Property property
                ? List.of(row -> PropertyPath.read(row.document(), property.path()).stream()
                        .<Object>map(Json::toString)
                        .toList())
                : fields.stream().map(schema::reader).toList();
        this.evaluator = new Evaluator(
                term,
                isPlain()
                        ? List.of(term)
                        : fields.stream().map(Term.Column::new).toList());
        this.paths = UnnestedRow.pathsOf(fields.stream());
    }

    /** Returns a row's values. The memory counts those that have been computed. */
    public List<Object> values(QueryRow row, RowMemory memory) {
        if (isPlain()) {
            return inputs.get(0).apply(row);
        }
        var values = new ArrayList<Object>(1);
        forEach(row, value -> {
            memory.hold(value);
            return values.add(value);
        });
        return values;
    }

    /** Passes on the values one at a time, and returns false if the receiver stopped that. */
    public boolean forEach(QueryRow row, Predicate<Object> wantsMore) {
        if (isPlain()) {
            for (Object value : inputs.get(0).apply(row)) {
                if (!wantsMore.test(value)) {
                    return false;
                }
            }
            return true;
        }
        if (row instanceof UnnestedRow partly) {
            return partly.forEach(paths, chosen -> compute(chosen, wantsMore));
        }
        return (paths.isEmpty() || !UnnestedRow.mayHaveArray(row))
                ? compute(row, wantsMore)
                : forEach(UnnestedRow.of(schema, row, paths), wantsMore);
    }

    /**
     * Passes on the values that come from objects which the caller has not had yet.
     *
     * @param isNew is given some objects that stand for the values behind them
     */
    public void forEachNew(UnnestedRow row, Predicate<List<FieldValues>> isNew, Consumer<Object> receiver) {
        if (!isNew.test(row.chosenAt(paths))) {
            return;
        }
        int field = term instanceof Term.Column column
                ? schema.numberOf(column.field().name())
                : -1;
        if (field < 0) {
            forEach(row, value -> {
                receiver.accept(value);
                return true;
            });
            return;
        }
        for (FieldValues holder : row.holders(field)) {
            // Beside an array a, a property named a.b is in every combination. Twice, the holder is no list of choices.
            if (!holder.values(field).isEmpty() && isNew.test(List.of(holder, holder))) {
                holder.values(field).forEach(receiver);
            }
        }
    }

    private boolean isPlain() {
        return term instanceof Term.Column || term instanceof Term.Property;
    }

    private boolean compute(QueryRow row, Predicate<Object> wantsMore) {
        var values = new ArrayList<List<Object>>(inputs.size());
        long combinations = 1;
        for (Function<QueryRow, List<Object>> input : inputs) {
            List<Object> read = input.apply(row);
            values.add(read);
            combinations *= Math.max(1, read.size());
            if (combinations > UnnestedRow.COMBINATIONS) {
                throw UnnestedRow.tooManyCombinations();
            }
        }
        for (int combination = 0; combination < combinations; combination++) {
            scope.worked(1 + inputs.size());
            Object value = evaluator.apply(choose(values, combination));
            if (value != null && !wantsMore.test(value)) {
                return false;
            }
        }
        return true;
    }

    private static List<@Nullable Object> choose(List<List<Object>> values, int combination) {
        var chosen = new ArrayList<@Nullable Object>(values.size());
        int rest = combination;
        for (List<Object> each : values) {
            chosen.add(each.isEmpty() ? null : each.get(rest % each.size()));
            rest /= Math.max(1, each.size());
        }
        return chosen;
    }
}

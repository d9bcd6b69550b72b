package dev.millrace.internal.plan;

import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.DocumentRow;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Takes a document's arrays of objects apart for a statement with aggregates, as SQL's {@code UNNEST} does, so that
 * {@code lines.qty} stays with the {@code lines.sku} of its own line. That means reading the document again, so it is
 * done only for the paths where a statement relates one use of a field to another.
 */
final class Unnesting {
    /** The limit for one document. No single array has so many objects, but the product of two can reach it. */
    static final int COMBINATIONS = 2_000_000;

    private final Schema schema;
    private final Set<String> paths = new HashSet<>();

    Unnesting(SelectPlan plan) {
        schema = plan.schema();
        Set<String> tested = pathsOf(fieldsOf(plan.where()));
        Set<String> aggregated =
                pathsOf(plan.terms().filter(SelectTerm::isAggregate).map(SelectTerm::field));
        aggregated.stream().filter(tested::contains).forEach(paths::add);
        var named = new HashSet<>(tested);
        named.addAll(aggregated);
        for (SelectTerm group : plan.groups()) {
            for (String path : pathsOf(Stream.of(group.field()))) {
                if (!named.add(path)) {
                    paths.add(path);
                }
            }
        }
    }

    /** Returns false, cheaply, for most rows that have nothing to take apart. */
    boolean appliesTo(QueryRow row) {
        if (!paths.isEmpty()) {
            for (byte character : row.document().bytes()) {
                if (character == '[') {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Passes on each way to choose one object from each of a row's arrays.
     *
     * @return false, having passed on none, if there are over {@link #COMBINATIONS}
     */
    boolean forEach(QueryRow row, Consumer<UnnestedRow> receiver) {
        Json document = row.document();
        FieldValues top = FieldValues.read(schema.fields(), document, paths);
        if (count(top) > COMBINATIONS) {
            return false;
        }
        choose(
                new UnnestedRow(List.of(new DocumentRow(row.key(), top, document))),
                List.copyOf(top.elements()),
                receiver);
        return true;
    }

    private static double count(FieldValues object) {
        return object.elements().stream()
                .mapToDouble(
                        array -> array.stream().mapToDouble(Unnesting::count).sum())
                .reduce(1, (left, right) -> left * right);
    }

    private static void choose(UnnestedRow chosen, List<List<FieldValues>> arrays, Consumer<UnnestedRow> receiver) {
        if (arrays.isEmpty()) {
            receiver.accept(chosen);
            return;
        }
        for (FieldValues element : arrays.get(0)) {
            var objects = new ArrayList<>(chosen.objects());
            objects.add(new DocumentRow(chosen.key(), element, chosen.document()));
            var remaining = new ArrayList<>(arrays.subList(1, arrays.size()));
            remaining.addAll(element.elements());
            choose(new UnnestedRow(objects), remaining, receiver);
        }
    }

    /** Returns the paths on the way to some fields, each with a dot at its end. */
    private static Set<String> pathsOf(Stream<Field> fields) {
        var paths = new HashSet<String>();
        fields.map(Field::name).forEach(name -> {
            for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
                paths.add(name.substring(0, dot + 1));
            }
        });
        return paths;
    }

    private static Stream<Field> fieldsOf(Condition condition) {
        return condition instanceof Condition.FieldTest test
                ? Stream.of(test.field())
                : condition.parts().stream().flatMap(Unnesting::fieldsOf);
    }

    /**
     * A document as it would be with only one object in each array.
     *
     * @param objects the document without those arrays, and then the chosen objects
     */
    record UnnestedRow(List<DocumentRow> objects) implements QueryRow {
        @Override
        public String key() {
            return objects.get(0).key();
        }

        @Override
        public List<Object> values(int field) {
            return objects.stream()
                    .flatMap(object -> object.values(field).stream())
                    .toList();
        }

        @Override
        public Json document() {
            return objects.get(0).document();
        }
    }
}

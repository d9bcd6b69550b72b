package dev.millrace.internal.plan;

import dev.millrace.internal.term.Term;
import dev.millrace.internal.term.UnnestedRow;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says where a statement with aggregates takes a document's arrays of objects apart, so that {@code lines.qty} stays with the
 * {@code lines.sku} of its own line. That means reading the document again, so it is done only for the paths where a statement
 * relates one use of a field to another.
 */
final class Unnesting {
    private final Schema schema;
    private final Set<String> paths = new HashSet<>();

    /** These too, at which a single term takes the document apart for itself. */
    private final Set<String> allPaths;

    Unnesting(SelectPlan plan, SelectPlan.Grouping grouping) {
        schema = plan.schema();
        List<Condition> filters = Stream.concat(
                        Stream.of(plan.where()), grouping.aggregates().stream().map(Term.Aggregation::filter))
                .toList();
        Set<String> tested = UnnestedRow.pathsOf(filters.stream().flatMap(filter -> fieldsOf(filter, true)));
        Set<String> aggregated =
                UnnestedRow.pathsOf(grouping.aggregates().stream().flatMap(term -> term.fields().stream()));
        aggregated.stream().filter(tested::contains).forEach(paths::add);
        var named = new HashSet<>(tested);
        named.addAll(aggregated);
        for (Term group : grouping.groups()) {
            for (String path : UnnestedRow.pathsOf(group.fields().stream())) {
                if (!named.add(path)) {
                    paths.add(path);
                }
            }
        }
        Stream<Field> inTerms = Stream.concat(
                        grouping.groups().stream(),
                        grouping.aggregates().stream().map(Term.Aggregation::argument))
                .filter(Term.Call.class::isInstance)
                .flatMap(term -> term.fields().stream());
        allPaths = UnnestedRow.pathsOf(
                Stream.concat(inTerms, filters.stream().flatMap(filter -> fieldsOf(filter, false))));
        allPaths.addAll(paths);
    }

    boolean appliesTo(QueryRow row) {
        return !paths.isEmpty() && UnnestedRow.mayHaveArray(row);
    }

    /** Passes on each way to choose one object from each of a row's arrays, while the receiver wants more. */
    void forEach(QueryRow row, Predicate<UnnestedRow> wantsMore) {
        UnnestedRow.of(schema, row, allPaths).forEach(paths, wantsMore);
    }

    private static Stream<Field> fieldsOf(Condition filter, boolean withPlainTests) {
        if (filter instanceof Condition.Computed computed) {
            return computed.fields().stream();
        }
        return withPlainTests && filter instanceof Condition.FieldTest test
                ? Stream.of(test.field())
                : filter.parts().stream().flatMap(part -> fieldsOf(part, withPlainTests));
    }
}

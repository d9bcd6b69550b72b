package dev.millrace;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.QueryParameters;
import dev.millrace.query.Query;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs an instance's queries: under its time limit, until it closes, and with parameters spelt as its documents are. */
record QueryRunner(Duration timeLimit, Mapping mapping, BooleanSupplier isClosed) {

    <T> T run(Supplier<T> query) {
        return ReadScope.query(timeLimit, () -> {
            ReadScope.current().endWhen(isClosed);
            return query.get();
        });
    }

    <T> T run(Query query, Function<Query, T> runner) {
        Query spelt = spelt(query);
        return run(() -> runner.apply(spelt));
    }

    Query spelt(Query query) {
        return query.parameters().isEmpty()
                ? query
                : new Query(query.condition(), spell(query.parameters()), query.order(), query.limit(), query.cursor());
    }

    List<@Nullable Object> spell(Collection<?> parameters) {
        return QueryParameters.spell(parameters, mapping);
    }
}
